// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-graph-builder.h"
#include "ns3/ft-text.h"
#include "ns3/ft-topology.h"

#include <libxml/parser.h>
#include <libxml/tree.h>

#include <memory>

namespace ns3::ft
{

namespace
{

std::string
Adopt(xmlChar* text)
{
    const std::unique_ptr<xmlChar, xmlFreeFunc> owner(text, xmlFree);
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

std::string
GetAttribute(const xmlNode* element, const char* name)
{
    return Adopt(xmlGetProp(element, reinterpret_cast<const xmlChar*>(name)));
}

std::vector<xmlNode*>
GetChildren(const xmlNode* element, std::string_view name)
{
    std::vector<xmlNode*> children;
    for (xmlNode* child = element->children; child != nullptr; child = child->next)
    {
        if (child->type == XML_ELEMENT_NODE && reinterpret_cast<const char*>(child->name) == name)
        {
            children.push_back(child);
        }
    }
    return children;
}

/** The data keys of nodes or of edges. Their ids differ between files; their names do not. */
class Keys
{
  public:
    Keys(const xmlNode* root, const std::string& kind, const GraphBuilder& builder)
    {
        for (const xmlNode* key : GetChildren(root, "key"))
        {
            const std::string scope = GetAttribute(key, "for");
            if (scope != kind && scope != "all" && !scope.empty())
            {
                continue;
            }
            const std::string id = GetAttribute(key, "id");
            const std::string name = GetAttribute(key, "attr.name");
            const std::string field = Lower(name.empty() ? id : name);
            m_names[id] = GraphBuilder::IsKnownField(field) ? field : "";
            for (const xmlNode* fallback : GetChildren(key, "default"))
            {
                if (GraphBuilder::IsKnownField(m_names[id]))
                {
                    m_defaults[m_names[id]] = Adopt(xmlNodeGetContent(fallback));
                    builder.CheckRepeated(
                        {static_cast<std::size_t>(xmlGetLineNo(key)), m_defaults});
                }
            }
        }
    }

    GraphRecord Read(const xmlNode* element, std::initializer_list<const char*> attributes) const
    {
        GraphRecord record{static_cast<std::size_t>(xmlGetLineNo(element)), m_defaults};
        for (const xmlNode* data : GetChildren(element, "data"))
        {
            const std::string id = GetAttribute(data, "key");
            const auto name = m_names.find(id);
            record.fields[name != m_names.end() ? name->second : Lower(id)] =
                Adopt(xmlNodeGetContent(data));
        }
        for (const char* attribute : attributes)
        {
            record.fields[attribute] = GetAttribute(element, attribute);
        }
        return record;
    }

  private:
    std::map<std::string, std::string> m_names;
    std::map<std::string, std::string> m_defaults;
};

} // namespace

Graph
ParseGraphMl(std::string_view text, const std::string& fileName)
{
    const std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxtPtr)> parser(xmlNewParserCtxt(),
                                                                            xmlFreeParserCtxt);
    const std::unique_ptr<xmlDoc, void (*)(xmlDocPtr)> tree(
        xmlCtxtReadMemory(parser.get(),
                          text.data(),
                          static_cast<int>(text.size()),
                          nullptr,
                          nullptr,
                          XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                              XML_PARSE_NOBLANKS | XML_PARSE_BIG_LINES),
        xmlFreeDoc);
    if (!tree)
    {
        const xmlError* error = xmlCtxtGetLastError(parser.get());
        Refuse(fileName,
               ':',
               error != nullptr ? error->line : 1,
               ": the XML is damaged or cut off: ",
               error != nullptr && error->message != nullptr ? Trim(error->message)
                                                             : "it is empty");
    }
    const xmlNode* root = xmlDocGetRootElement(tree.get());
    // Entities and default attributes can make a small file expand without bound.
    if (tree->intSubset != nullptr && tree->intSubset->children != nullptr)
    {
        Refuse(fileName, ":1: declarations inside <!DOCTYPE> are not supported");
    }
    const auto graphs = GetChildren(root, "graph");
    if (graphs.size() != 1)
    {
        Refuse(fileName,
               ':',
               xmlGetLineNo(root),
               ": GraphML with one <graph> is expected, and the file has ",
               graphs.size());
    }
    const auto refuseAny = [&](const xmlNode* parent, const char* name, const char* what) {
        for (const xmlNode* element : GetChildren(parent, name))
        {
            Refuse(fileName, ':', xmlGetLineNo(element), ": ", what, " are not supported");
        }
    };
    refuseAny(graphs[0], "hyperedge", "hyperedges");

    GraphBuilder builder(fileName);
    const Keys nodeKeys(root, "node", builder);
    for (const xmlNode* node : GetChildren(graphs[0], "node"))
    {
        refuseAny(node, "graph", "graphs inside nodes");
        builder.AddNode(nodeKeys.Read(node, {"id"}));
    }
    const Keys edgeKeys(root, "edge", builder);
    for (const xmlNode* edge : GetChildren(graphs[0], "edge"))
    {
        builder.AddEdge(edgeKeys.Read(edge, {"source", "target"}));
    }
    return builder.Build();
}

} // namespace ns3::ft
