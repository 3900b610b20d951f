-- SPDX-License-Identifier: GPL-2.0-only
--
-- Wireshark dissectors for the frames of the ns-3 module fault-tolerance:
--
--     tshark -X lua_script:fault-tolerance.lua -r results/run/wan.pcap
--
-- The formats are those of the module's ft-*-wire files. Wireshark 4.0 has Lua 5.2, so there are
-- no bitwise operators here.

set_plugin_info({version = "1", description = "The frames of the ns-3 module fault-tolerance"})

local MOST_IN_INFO = 8

---------------------------------------------------------------------------------------------------
-- Reading

local TOO_SHORT = {}

-- Takes fields off the front of some bytes, and adds them to a tree. Protocols go to the root.
local Reader = {}
Reader.__index = Reader

local function read(tvb, root, tree)
    return setmetatable({tvb = tvb, root = root, tree = tree, at = 0}, Reader)
end

function Reader:left()
    return self.tvb:len() - self.at
end

function Reader:take(size)
    if size > self:left() then
        error(TOO_SHORT)
    end
    self.at = self.at + size
    return self.tvb(self.at - size, size)
end

-- A number in network order. One of 8 bytes is a UInt64.
function Reader:fixed(field, size)
    local range = self:take(size)
    self.tree:add(field, range)
    return size == 8 and range:uint64() or range:uint()
end

function Reader:signed(field)
    local range = self:take(4)
    self.tree:add(field, range)
    return range:int()
end

-- A byte of flags, whose fields are listed from the lowest bit on. Gives whether each is set.
function Reader:flags(...)
    local range, set = self:take(1), {}
    for bit, field in ipairs({...}) do
        self.tree:add(field, range)
        set[bit] = range:bitfield(8 - bit, 1) == 1
    end
    return table.unpack(set)
end

-- A number in LEB128 as a UInt64, and its bytes.
function Reader:take_leb128()
    local start, number = self.at, UInt64(0)
    for shift = 0, 63, 7 do
        local byte = self:take(1):uint()
        number = number + UInt64(byte % 128):lshift(shift)
        if byte < 128 then
            return number, self.tvb(start, self.at - start)
        end
    end
    error(TOO_SHORT)
end

function Reader:leb128(field)
    local number, range = self:take_leb128()
    self.tree:add(field, range, number)
    return number:tonumber()
end

-- Reads into a subtree, which gets the words that the function gives.
function Reader:group(read_fields)
    if self:left() == 0 then
        error(TOO_SHORT)
    end
    local outer, start = self.tree, self.at
    self.tree = outer:add(self.tvb(start, 1), "")
    local words = read_fields()
    self.tree:set_text(words):set_len(self.at - start)
    self.tree = outer
    return words
end

function Reader:groups(count, read_fields)
    local list = {}
    for i = 1, count do
        list[i] = self:group(read_fields)
    end
    return list
end

-- The rest as a payload: quoted if it is text, and else by its size.
function Reader:payload(fields)
    if self:left() == 0 then
        return "0 bytes"
    end
    local range = self:take(self:left())
    self.tree:add(fields.data, range)
    local text = range:raw()
    if text:find("[^\32-\126\n]") then
        return #text .. " bytes"
    end
    self.tree:add(fields.text, range)
    text = text:gsub("\n", " ")
    return '"' .. (#text > 60 and text:sub(1, 57) .. "..." or text) .. '"'
end

-- A list for the Info column, after some words that go with it.
local function listed(before, list, separator)
    separator = separator or ", "
    if #list == 0 then
        return ""
    end
    local more = #list > MOST_IN_INFO and (" and %d more"):format(#list - MOST_IN_INFO) or ""
    return before .. table.concat(list, separator, 1, math.min(#list, MOST_IN_INFO)) .. more
end

---------------------------------------------------------------------------------------------------
-- Protocols

local function flag(mask)
    return function(name, label) return ProtoField.bool(name, label, 8, nil, mask) end
end

local function named(names)
    return function(name, label) return ProtoField.uint8(name, label, base.DEC, names) end
end

local U8, U16, U32, U64 = ProtoField.uint8, ProtoField.uint16, ProtoField.uint32, ProtoField.uint64
local I32, BOOL, BYTES, TEXT = ProtoField.int32, ProtoField.bool, ProtoField.bytes, ProtoField.string

-- Declares ft_NAME. Each field is {type, label}; dissect(reader, fields) gives the Info column.
local function protocol(name, title, declared, dissect)
    local proto = Proto("ft_" .. name, "fault-tolerance " .. title)
    local fields = {}
    for key, field in pairs(declared) do
        fields[key] = field[1](("ft_%s.%s"):format(name, key), field[2])
    end
    proto.fields = fields
    local malformed = ProtoExpert.new(("ft_%s.malformed"):format(name), "The frame ends too soon",
                                      expert.group.MALFORMED, expert.severity.ERROR)
    proto.experts = {malformed}

    -- Takes as much as it needs from another protocol's reader, and gives its words.
    local function within(outer, ...)
        local start, above = outer.at, outer.tree
        local tree = outer.root:add(proto, outer.tvb(start, outer:left()))
        outer.tree = tree
        local ok, words = pcall(dissect, outer, fields, ...)
        outer.tree = above
        if not ok and words ~= TOO_SHORT then
            error(words, 0)
        elseif not ok then
            tree:add_proto_expert_info(malformed)
            outer.at = outer.tvb:len()
            return ("[Malformed %s]"):format(title)
        end
        tree:set_len(outer.at - start)
        return words
    end

    local read_whole = within
    function proto.dissector(tvb, pinfo, tree)
        local reader = read(tvb, tree, tree)
        pinfo.cols.protocol = "FT-" .. name:upper()
        pinfo.cols.info = read_whole(reader)
        return tvb:len()
    end

    return {proto = proto, within = within, dissect_as = function(other) read_whole = other end}
end

-- The hierarchical detector ----------------------------------------------------------------------

local function with_entries(fields)
    fields.entries = {U16, "Entries"}
    fields.host = {U32, "Host"}
    fields.incarnation = {U32, "Incarnation"}
    fields.crashed = {BOOL, "Crashed"}
    return fields
end

local function read_entries(r, f)
    return r:groups(r:fixed(f.entries, 2), function()
        local host, status = r:fixed(f.host, 4), r:take(4)
        local incarnation, crashed = math.floor(status:uint() / 2), status:uint() % 2 == 1
        r.tree:add(f.incarnation, status, incarnation)
        r.tree:add(f.crashed, status, crashed)
        return ("%d.%d %s"):format(host, incarnation, crashed and "down" or "up")
    end)
end

local news = protocol("news", "news in a domain", with_entries({
    sender = {U32, "Sender"},
    part = {U32, "Part of the snapshot"},
    snapshot = {flag(1), "Snapshot"},
    last = {flag(2), "Last part"},
}), function(r, f)
    local sender, part = r:fixed(f.sender, 4), r:fixed(f.part, 4)
    local snapshot, last = r:flags(f.snapshot, f.last)
    local kind = snapshot and ("Snapshot part %d%s"):format(part, last and " (last)" or "") or "News"
    return ("%s from %d%s"):format(kind, sender, listed(": ", read_entries(r, f)))
end)

local heartbeat = protocol("heartbeat", "heartbeat in a domain", {
    sender = {U32, "Sender"},
    incarnation = {U32, "Incarnation"},
    fresh = {flag(1), "Fresh"},
    joining = {flag(2), "Joining"},
}, function(r, f)
    local sender, incarnation = r:fixed(f.sender, 4), r:fixed(f.incarnation, 4)
    local fresh, joining = r:flags(f.fresh, f.joining)
    return ("Heartbeat of %d.%d%s%s"):format(sender, incarnation, fresh and ", fresh" or "",
                                             joining and ", joining" or "")
end)

local tdma = protocol("tdma", "TDMA slot", {
    slot = {U16, "Slot"},
    end_position = {U64, "Position of its end in the frame (ns)"},
}, function(r, f)
    local words = ("%s, in slot %d"):format(heartbeat.within(r), r:fixed(f.slot, 2))
    r:fixed(f.end_position, 8)
    return r:left() > 0 and words .. "; " .. news.within(r) or words
end)

local burst = protocol("burst", "TDMA burst", {}, function(r)
    r:take(r:left())
    return "Burst of a device that contends for a slot"
end)

local wan = protocol("wan", "message between domains", with_entries({
    kind = {TEXT, "Kind"},
    sender = {U32, "Sender"},
    term = {U64, "Term of office"},
    serial = {U64, "Serial"},
    acknowledged = {U64, "Acknowledged serial"},
    groups = {U16, "Unreachable groups"},
    group_first = {U16, "Place of its first domain"},
    group_size = {U16, "Domains"},
}), function(r, f)
    local sender = r:fixed(f.sender, 4)
    r:fixed(f.term, 8)
    local serial, acknowledged = tostring(r:fixed(f.serial, 8)), tostring(r:fixed(f.acknowledged, 8))
    local kind, words = "acknowledgement", "Acknowledgement of " .. acknowledged
    if serial == "0" then
        kind, words = "inquiry", "Inquiry"
    elseif acknowledged == "0" then
        kind, words = "report", "Report " .. serial
    end
    r.tree:add(f.kind, kind):set_generated()
    local entries = read_entries(r, f)
    local groups = r:groups(r:fixed(f.groups, 2), function()
        local first = r:fixed(f.group_first, 2)
        return ("places %d-%d"):format(first, first + r:fixed(f.group_size, 2) - 1)
    end)
    return ("%s from %d%s%s"):format(words, sender, listed(": ", entries),
                                     listed("; cannot reach ", groups))
end)

-- The other detectors ----------------------------------------------------------------------------

local FLAT_BYTES = 16

local flat = protocol("flat", "heartbeat of a timeout, Chen's or phi detector", {
    sender = {U32, "Sender"},
    incarnation = {U32, "Incarnation"},
    sent = {U64, "Sent, on the sender's clock (ns)"},
}, function(r, f)
    local sender, incarnation = r:fixed(f.sender, 4), r:fixed(f.incarnation, 4)
    local sent = r:fixed(f.sent, 8):tonumber() / 1e9
    return ("Heartbeat of %d.%d, sent at %.6f s"):format(sender, incarnation, sent)
end)

local SWIM_KINDS = {[0] = "ping", "ack", "ping-request", "nack", "gossip", "sync", "sync-request"}
local LIVENESSES = {[0] = "alive", "suspect", "dead"}

local swim = protocol("swim", "SWIM", {
    kind = {named(SWIM_KINDS), "Kind"},
    sender = {U32, "Sender"},
    sequence = {U32, "Sequence"},
    target = {U32, "Target"},
    rumours = {U8, "Rumours"},
    host = {U32, "Host"},
    incarnation = {U32, "Incarnation"},
    refutations = {U32, "Refutations"},
    accuser = {U32, "Accuser"},
    liveness = {named(LIVENESSES), "Liveness"},
}, function(r, f)
    local kind = SWIM_KINDS[r:fixed(f.kind, 1)] or "unknown"
    local sender, sequence, target = r:fixed(f.sender, 4), r:fixed(f.sequence, 4), r:fixed(f.target, 4)
    local rumours = r:groups(r:fixed(f.rumours, 1), function()
        local who = ("%d.%d.%d"):format(r:fixed(f.host, 4), r:fixed(f.incarnation, 4),
                                        r:fixed(f.refutations, 4))
        local accuser, liveness = r:fixed(f.accuser, 4), LIVENESSES[r:fixed(f.liveness, 1)]
        return liveness == "suspect" and ("%s accused by %d"):format(who, accuser)
            or ("%s %s"):format(who, liveness or "unknown")
    end)
    return ("%s %d from %d%s%s"):format(kind:gsub("^.", string.upper), sequence, sender,
                                        kind == "ping-request" and " for " .. target or "",
                                        listed(": ", rumours))
end)

local pool = protocol("pool", "news between pools", {
    sender = {U32, "Sender"},
    acknowledgement = {flag(1), "Acknowledgement"},
    notices = {U8, "Notices"},
    subject = {U32, "Host, or the number of hosts plus a silent domain"},
    incarnation = {U32, "Incarnation"},
    turns = {U32, "Changes of opinion"},
    suspected = {BOOL, "Suspected"},
}, function(r, f)
    local sender, is_acknowledgement = r:fixed(f.sender, 4), r:flags(f.acknowledgement)
    local notices = r:groups(r:fixed(f.notices, 1), function()
        local subject, incarnation = r:fixed(f.subject, 4), r:fixed(f.incarnation, 4)
        local suspected = r:fixed(f.turns, 4) % 2 == 1
        r.tree:add(f.suspected, r.tvb(r.at - 4, 4), suspected)
        return ("%d.%d %s"):format(subject, incarnation, suspected and "suspected" or "trusted")
    end)
    return ("%s from %d%s"):format(is_acknowledgement and "Acknowledgement" or "News", sender,
                                   listed(": ", notices))
end)

-- Reliable links, and what they carry ------------------------------------------------------------

local LINK_BYTES = 38

-- read_message(reader, is_whole) gives the words for the first piece of a message.
local link = protocol("link", "reliable link", {
    sender = {U32, "Sender"},
    incarnation = {U32, "Incarnation"},
    acknowledged = {U32, "Receiver's incarnation"},
    expected = {U32, "Next piece expected"},
    early = {function(name, label) return U64(name, label, base.HEX) end, "Later pieces that arrived"},
    echo = {U32, "Echoed stamp (us)"},
    stamp = {U32, "Stamp (us)"},
    oldest = {U32, "Oldest piece that may be sent again"},
    length = {U16, "Bytes of pieces"},
    piece = {U32, "Piece"},
    size = {U32, "Size"},
    first = {BOOL, "Starts a message"},
    last = {BOOL, "Ends a message"},
    data = {BYTES, "Data"},
    text = {TEXT, "Text"},
}, function(r, f, read_message)
    local sender, incarnation = r:fixed(f.sender, 4), r:fixed(f.incarnation, 4)
    r:fixed(f.acknowledged, 4)
    local expected = r:fixed(f.expected, 4)
    r:fixed(f.early, 8)
    r:fixed(f.echo, 4)
    r:fixed(f.stamp, 4)
    local oldest, pieces = r:fixed(f.oldest, 4), {}
    local stop = r:fixed(f.length, 2) + r.at
    while r.at < stop do
        pieces[#pieces + 1] = r:group(function()
            local offset, offset_bytes = r:take_leb128()
            local code, code_bytes = r:take_leb128()
            local number = (offset + oldest):lower()
            local size = code:rshift(2):tonumber()
            local first, last = code:lower() % 2 == 1, code:lower() % 4 >= 2
            local bytes = read(r:take(size):tvb(), r.root, r.tree)
            r.tree:add(f.piece, offset_bytes, number)
            r.tree:add(f.size, code_bytes, size)
            r.tree:add(f.first, code_bytes, first)
            r.tree:add(f.last, code_bytes, last)
            if size == 0 and not first then
                return ("#%d greeting"):format(number)
            end
            local words = first and read_message and read_message(bytes, last) or bytes:payload(f)
            return ("#%d %s%s%s"):format(number, first and "" or "... ", words, last and "" or " ...")
        end)
    end
    return ("From %d.%d, expects #%d%s"):format(sender, incarnation, expected,
                                                listed(": ", pieces, "; "))
end)

local CONSENSUS_KINDS = {
    {[0] = "estimate", "proposal", "ack", "nack", "abort"},
    {[0] = "estimate"},
    {[0] = "estimate", "echo"},
    {},
}

local function read_decree(r, f)
    local kind, kind_bytes = r:take_leb128()
    r.tree:add(f.has_value, kind_bytes, kind:tonumber() == 1)
    for _ = 1, r:leb128(f.leaders) do
        r:leb128(f.leader)
    end
    for _ = 1, r:leb128(f.voters) do
        r:leb128(f.voter)
        r:leb128(f.voter_incarnation)
    end
    r:leb128(f.oldest_needed)
    return kind:tonumber() == 1 and r:payload(f) or "no value"
end

local consensus
consensus = protocol("consensus", "consensus", {
    slot = {U64, "Slot"},
    kind = {TEXT, "Kind"},
    round = {U64, "Round"},
    stamp = {U64, "Round of the estimate"},
    instance = {U64, "Instance"},
    rounds = {U64, "Rounds taken"},
    reach = {U64, "Sender's reach, under --adaptive (us)"},
    has_value = {BOOL, "Has a value"},
    leaders = {U64, "First coordinators"},
    leader = {U64, "Rank of a coordinator"},
    voters = {U64, "Voters that have restarted"},
    voter = {U64, "Rank of a voter"},
    voter_incarnation = {U64, "Its incarnation"},
    oldest_needed = {U64, "Oldest slot still needed"},
    data = {BYTES, "Value"},
    text = {TEXT, "Value as text"},
}, function(r, f, is_whole)
    local head, head_bytes = r:take_leb128()
    r.tree:add(f.slot, head_bytes, head:rshift(1))
    local words
    if head:lower() % 2 == 1 then
        r.tree:add(f.kind, head_bytes, "decision")
        words = ("decision of instance %d"):format(r:leb128(f.instance))
        r:leb128(f.rounds)
        r:leb128(f.reach)
    else
        local code, code_bytes = r:take_leb128()
        local kind = CONSENSUS_KINDS[consensus.proto.prefs.algorithm][code:tonumber()]
            or "kind " .. tostring(code)
        r.tree:add(f.kind, code_bytes, kind)
        words = ("%s in round %d of slot %s"):format(kind, r:leb128(f.round), tostring(head:rshift(1)))
        r:leb128(f.stamp)
    end
    -- The decree of a message in several pieces may go on in the next.
    return is_whole and r:left() > 0 and words .. ", " .. read_decree(r, f) or words
end)
consensus.proto.prefs.algorithm = Pref.enum("Algorithm", 1, "Which names the kinds of message have",
    {{1, "chandra-toueg", 1}, {2, "rotating", 2}, {3, "quorum", 3}, {4, "other", 4}}, false)

-- Its messages come in the pieces of a link, so a whole datagram starts there.
consensus.dissect_as(function(r) return link.within(r, consensus.within) end)

-- Users' protocols -------------------------------------------------------------------------------

local process = protocol("process", "datagram of a process", {
    data = {BYTES, "Data"},
    text = {TEXT, "Text"},
}, function(r, f)
    local size = r:left()
    local is_link = size >= LINK_BYTES and r.tvb(LINK_BYTES - 2, 2):uint() == size - LINK_BYTES
    return is_link and link.within(r) or r:payload(f)
end)

-- The election -----------------------------------------------------------------------------------

local WHOLE, SLICE = 0xE0, 0xE1

local beacon = protocol("beacon", "election beacon", {
    kind = {named({[WHOLE] = "whole", [SLICE] = "slice"}), "Kind"},
    levels = {U8, "Levels"},
    neighbours = {U8, "Nodes heard"},
    sender = {U64, "Sender"},
    first_covered = {U64, "First id of the slice"},
    last_covered = {U64, "Last id of the slice"},
    max = {U64, "Max"},
    value = {U32, "Its value"},
    dist = {I32, "Dist"},
    calm = {I32, "Calm"},
    heard = {U64, "Heard"},
}, function(r, f)
    local kind, levels, neighbours = r:fixed(f.kind, 1), r:fixed(f.levels, 1), r:fixed(f.neighbours, 1)
    local sender = tostring(r:fixed(f.sender, 8))
    if kind == SLICE then
        r:fixed(f.first_covered, 8)
        r:fixed(f.last_covered, 8)
    end
    local estimates = r:groups(levels, function()
        local max, value, dist = tostring(r:fixed(f.max, 8)), r:fixed(f.value, 4), r:signed(f.dist)
        r:signed(f.calm)
        return ("max %s%s at %d"):format(max, value > 0 and (" (value %d)"):format(value) or "", dist)
    end)
    local heard = {}
    for i = 1, neighbours do
        heard[i] = tostring(r:fixed(f.heard, 8))
    end
    return ("Beacon of %s%s%s"):format(sender, listed(": ", estimates), listed("; hears ", heard))
end)

---------------------------------------------------------------------------------------------------
-- Where they are found

-- A protocol without fields, which only chooses among others.
local function chooser(name, title, choose)
    local proto = Proto("ft_" .. name, "fault-tolerance " .. title)
    function proto.dissector(tvb, pinfo, tree)
        return choose(tvb, pinfo).proto.dissector:call(tvb, pinfo, tree)
    end
    return proto
end

local radio_address = Field.new("wlan.sa")
local dedicated = chooser("dedicated", "heartbeat on a wire or a radio", function()
    return radio_address() and tdma or heartbeat
end)

local rival = chooser("rival", "SWIM or flat heartbeat", function(tvb)
    return tvb:reported_len() == FLAT_BYTES and flat or swim
end)

DissectorTable.get("ethertype"):add(0x88B5, dedicated)
DissectorTable.get("ethertype"):add(0x88B6, news.proto)
DissectorTable.get("ip.proto"):add(253, beacon.proto)

local ports = DissectorTable.get("udp.port")
ports:add(7400, wan.proto)
ports:add(7500, consensus.proto)
ports:add(7600, process.proto)
ports:add(7946, rival)
ports:add(7947, rival)
ports:add(7948, pool.proto)
ports:add_for_decode_as(link.proto)

burst.proto:register_heuristic("wlan_data", function(tvb, pinfo, tree)
    return not tvb:raw():find("[^\0]") and burst.proto.dissector:call(tvb, pinfo, tree) > 0
end)
