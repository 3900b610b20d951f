// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PYTHON_SWEEP_H
#define FT_PYTHON_SWEEP_H

#include <pybind11/pybind11.h>

namespace ns3::ft::python
{

/** Adds sweep(), the Sweep through which Python makes every run, alone or in a campaign. */
void BindSweep(pybind11::module_& module);

} // namespace ns3::ft::python

#endif // FT_PYTHON_SWEEP_H
