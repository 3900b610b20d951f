// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_PYTHON_PROTOCOL_H
#define FT_PYTHON_PROTOCOL_H

#include "ns3/ft-layer.h"

#include <pybind11/pybind11.h>

namespace ns3::ft::python
{

/** Adds Host, through which a Python process acts. */
void BindHost(pybind11::module_& module);

/**
 * In a worker: like Layer::Create, with the class and the checks of a Definition of protocol.py.
 * The interpreter must have been made ready for the fork.
 */
std::shared_ptr<Layer> CreateLayer(const std::string& name,
                                   Flags& flags,
                                   const pybind11::object& definition);

} // namespace ns3::ft::python

#endif // FT_PYTHON_PROTOCOL_H
