// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-graph-readers.h"
#include "ns3/ft-text.h"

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
    return std::string(Trim(Adopt(xmlGetProp(element, reinterpret_cast<const xmlChar*>(name)))));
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

/** Adds the nodes or the edges, with their data. Keys' ids differ between files; names do not. */
void
AddElements(const xmlNode* graph, const std::string& kind, GraphBuilder& builder)
{
    std::map<std::string, std::string> names;
    Fields defaults;
    for (const xmlNode* key : GetChildren(graph->parent, "key"))
    {
        const std::string scope = GetAttribute(key, "for");
        const std::string id = GetAttribute(key, "id");
        const std::string name = GetAttribute(key, "attr.name");
        if (scope == kind || scope == "all" || scope.empty())
        {
            names[id] = name.empty() ? id : name;
            for (const xmlNode* value : GetChildren(key, "default"))
            {
                builder.line = xmlGetLineNo(value);
                builder.SetField(defaults,
                                 kind == "node",
                                 names[id],
                                 Adopt(xmlNodeGetContent(value)));
                GraphBuilder::CheckRepeated(defaults);
            }
        }
    }
    for (const xmlNode* element : GetChildren(graph, kind))
    {
        builder.line = xmlGetLineNo(element);
        if (kind == "hyperedge" || !GetChildren(element, "graph").empty())
        {
            Refuse("hyperedges, and graphs inside nodes or edges, are not supported");
        }
        Fields fields = defaults;
        for (const xmlNode* data : GetChildren(element, "data"))
        {
            const std::string id = GetAttribute(data, "key");
            const std::string& name = names.try_emplace(id, id).first->second;
            builder.SetField(fields, kind == "node", name, Adopt(xmlNodeGetContent(data)));
        }
        if (kind == "node")
        {
            builder.AddNode(GetAttribute(element, "id"), fields);
        }
        else
        {
            builder.AddLink(GetAttribute(element, "source"),
                            GetAttribute(element, "target"),
                            fields);
        }
    }
}

} // namespace

Graph
ReadGraphMl(std::string_view text, GraphBuilder& builder)
{
    constexpr int OPTIONS = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                            XML_PARSE_NOBLANKS | XML_PARSE_BIG_LINES;
    const std::shared_ptr<xmlParserCtxt> parser(xmlNewParserCtxt(), xmlFreeParserCtxt);
    const auto size = static_cast<int>(text.size());
    const std::shared_ptr<xmlDoc> tree(
        xmlCtxtReadMemory(parser.get(), text.data(), size, nullptr, nullptr, OPTIONS),
        xmlFreeDoc);
    if (!tree)
    {
        const xmlError* error = xmlCtxtGetLastError(parser.get());
        builder.line = error != nullptr ? error->line : 1;
        const char* cause =
            error != nullptr && error->message != nullptr ? error->message : "empty";
        Refuse("the XML is damaged or cut off: ", Trim(cause).substr(0, 200));
    }
    // Entities and default attributes can make a small file expand without bound.
    if (tree->intSubset != nullptr && tree->intSubset->children != nullptr)
    {
        Refuse("declarations inside <!DOCTYPE> are not supported");
    }
    const xmlNode* root = xmlDocGetRootElement(tree.get());
    const std::string name = reinterpret_cast<const char*>(root->name);
    const auto graphs = GetChildren(root, "graph");
    builder.line = xmlGetLineNo(root);
    if (name != "graphml" || graphs.size() != 1)
    {
        Refuse("this XML of the kind ",
               Quote(name),
               " is not GraphML with one graph",
               KNOWN_FORMATS);
    }
    for (const char* kind : {"node", "edge", "hyperedge"})
    {
        AddElements(graphs[0], kind, builder);
    }
    return builder.Build("GraphML");
}

} // namespace ns3::ft
