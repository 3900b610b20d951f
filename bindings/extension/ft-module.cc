// SPDX-License-Identifier: GPL-2.0-only

// fault_tolerance._core. Only a Sweep's worker may build a network or draw a random stream: what
// this process did to ns-3's global state, every later run would inherit.

#include "ft-programs.h"
#include "ft-python-protocol.h"
#include "ft-python-sweep.h"

#include "ns3/ft-electorate.h"
#include "ns3/ft-error.h"
#include "ns3/ft-intervals.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"
#include "ns3/ft-vertex-names.h"

#include <dlfcn.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace py = pybind11;
using namespace ns3::ft;
using namespace ns3::ft::python;

namespace
{

/** Files and messages may hold bytes that are not UTF-8. */
py::object
Decode(const std::string& text)
{
    return py::bytes(text).attr("decode")("utf-8", "replace");
}

void
BindGraph(py::module_& module)
{
    py::class_<Vertex>(module, "Vertex")
        .def_property_readonly("id", [](const Vertex& vertex) { return Decode(vertex.id); })
        .def_property_readonly("label", [](const Vertex& vertex) { return Decode(vertex.label); })
        .def_property_readonly("coordinates", [](const Vertex& vertex) {
            const auto& at = vertex.coordinates;
            return at ? std::optional(std::pair(at->latitude, at->longitude)) : std::nullopt;
        });
    py::class_<Edge>(module, "Edge")
        .def_readonly("a", &Edge::a)
        .def_readonly("b", &Edge::b)
        .def_readonly("loss", &Edge::loss)
        .def_readonly("bits_per_second", &Edge::bitsPerSecond)
        .def_property_readonly("delay_ns", [](const Edge& edge) {
            return edge.delay ? std::optional(edge.delay->count()) : std::nullopt;
        });
    py::class_<Graph>(module, "Graph")
        .def("vertices", &Graph::GetVertices, py::return_value_policy::copy)
        .def("edges", &Graph::GetEdges, py::return_value_policy::copy)
        .def("largest_piece", &Graph::GetLargestPiece)
        .def("election_ids", &GetElectionIds);
    py::class_<VertexNames>(module, "VertexNames")
        .def(py::init([](const Graph& graph) { return VertexNames(graph.GetVertices()); }))
        .def("find", &VertexNames::Find);
    module.def("load_topology",
               [](const std::string& source, const std::string& linkFields, bool roundTrips) {
                   return LoadTopology(source, {linkFields, roundTrips});
               });
}

void
BindIntervals(py::module_& module)
{
    module.def("find_margin", &FindMargin);
    module.def("estimate_recurrence",
               [](const std::vector<std::pair<double, uint64_t>>& runs, double confidence) {
                   std::vector<EventCount> counts;
                   counts.reserve(runs.size());
                   for (const auto& [time, events] : runs)
                   {
                       counts.push_back({events, time});
                   }
                   const auto [mean, low, high] = EstimateRate(counts, confidence).Invert();
                   return std::tuple(mean, low, high);
               });
}

void
BindRuns(py::module_& module)
{
    py::class_<TraceSource>(module, "TraceSource")
        .def_readonly("type", &TraceSource::type)
        .def_readonly("name", &TraceSource::name)
        .def_readonly("help", &TraceSource::help)
        .def_readonly("fields", &TraceSource::fields);
    py::class_<Tap>(module, "Tap").def(py::init([](const TraceSource& source, bool reacts) {
        return Tap{source.type, source.name, reacts};
    }));
    module.def("options", &ListOptions);
    module.def("attributes", &ListAttributes);
    module.def("trace_sources", &ListTraceSources);
}

} // namespace

PYBIND11_MODULE(_core, module)
{
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try
        {
            std::rethrow_exception(std::move(thrown));
        }
        catch (const InputError& error)
        {
            PyErr_SetObject(py::module_::import("fault_tolerance.errors").attr("InputError").ptr(),
                            Decode(error.what()).ptr());
        }
    });
    BindGraph(module);
    BindHost(module);
    BindIntervals(module);
    BindRuns(module);
    BindSweep(module);
    module.def("read_text_file",
               [](const std::string& path) { return py::bytes(ReadTextFile(path)); });
    module.def("library_path", [] {
        Dl_info library{};
        dladdr(reinterpret_cast<void*>(&LoadTopology), &library);
        return py::bytes(library.dli_fname);
    });
}
