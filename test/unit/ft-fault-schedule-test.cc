// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/ft-error.h"
#include "ns3/ft-fault-schedule.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace ns3::ft
{

namespace
{

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string
Describe(const FaultSchedule& schedule)
{
    std::string text;
    for (const Fault& f : schedule.GetFaults())
    {
        text += Concat(f.time.count(),
                       ' ',
                       GetName(f.action),
                       ' ',
                       f.target,
                       ' ',
                       f.peer,
                       ' ',
                       f.length.count(),
                       ' ',
                       f.chance,
                       '\n');
    }
    return text;
}

TEST(FaultSchedule, ReadsEveryActionAsTheApiMakesIt)
{
    const auto read = FaultSchedule::Parse("time,action,target,peer,value\n"
                                           "1,crash,1\n2,recover,2\n3,pause,3,,5ms\n"
                                           "4,device-crash,4\n5,router-crash,5\n"
                                           "6,router-recover,6\n7,link-down,7,1\n8,link-up,8,2\n"
                                           "9,loss,9,3,0.5\n10,partition,10\n11,heal,11\n",
                                           "f.csv");
    FaultSchedule made;
    made.Crash(Seconds(1), 1).Recover(Seconds(2), 2).Pause(Seconds(3), 3, MilliSeconds(5));
    made.CrashDevice(Seconds(4), 4).CrashRouter(Seconds(5), 5).RecoverRouter(Seconds(6), 6);
    made.LinkDown(Seconds(7), 7, 1).LinkUp(Seconds(8), 8, 2).Loss(Seconds(9), 9, 3, 0.5);
    made.Partition(Seconds(10), 10).Heal(Seconds(11), 11);
    EXPECT_EQ(Describe(read), Describe(made));
}

TEST(FaultSchedule, ReadsFilesAsPeopleSaveThem)
{
    for (const char* text : {
             "time,action,target,peer,value\n2.5s,crash,17\n6s,loss,3,4,0.5\n",
             "time,action,target,peer,value\r\n2.5,crash,17,,\r\n6,loss,3,4,50%",
             "time,action,target,peer,value\r2500 ms,crash,17\r6,loss,3,4,.5\r",
             "Time;Action;Target;Peer;Value\n2,5s;CRASH;17;;\n;;;;\n6;Loss;3;4;0,5\n",
             "time\taction\ttarget\tpeer\tvalue\n2,5\tcrash\t17\n6\tloss\t3\t4\t0.5\n",
             "time  action target peer value\n2.5   crash  17\n6     loss   3  4  0.5\n",
             "My \"faults\", v2\n\n time , action , target , peer , value\n\n2.5 , crash , 17\n"
             "# 3,crash,\"2\n6,loss,3,4,0.5\n\n",
             "\"time\",\"action\",\"target\",\"peer\",\"value\"\n\"2,5\",\"crash\",\"17\",NA,NA\n"
             "6,\"loss\",3,4,0.5\n",
             ",value,peer,note,target,action,time\n0,,,\"a, \"\"b\"\"\nc\",17.0,crash,2.5\n"
             "1,0.5,4.0,,3,loss,6\n",
             "Time (ms),Action,Target,Peer,Value [%]\n2500,crash,17\n6s,loss,3,4,50\n",
             "time_us;action;target;peer;value\n2.500.000;crash;17\n6 000 000,0;loss;3;4;0,5\n",
             "time\taction\ttarget\tpeer\tvalue\n2,500\tcrash\t17\n6\tloss\t3\t4\t0,5\n",
             "time;action;target;peer;value\n2.500;crash;17\n6;loss;3;4;0,5\n",
             "# time "
             "(ms),action,target\ntime,action,target,peer,value\n2.5,crash,17\n6,loss,3,4,0.5\n",
             "time,action,target,peer,value\n0:00:02.5,crash,17\n00:00:06,loss,3,4,0.5\n",
             "\ufefftime,action,target,peer,value\n2.5,crash,17\n"
             "\ufefftime,action,target,peer,value\n6,loss,3,4,0.5\n",
             "| time | action | target | peer | value |\n|---|---|---|---|---|\n"
             "| 2.5 | crash | 17 | | |\n| 6 | loss | 3 | 4 | 0.5 |\n",
             "# time,action,target,peer,value\n2.5,crash,17\ntime,action,target,peer,value\n"
             "6,loss,3,4,0.5\n",
         })
    {
        EXPECT_EQ(Describe(FaultSchedule::Parse(text, "f.csv")),
                  "2500000000 crash 17 0 0 0\n6000000000 loss 3 4 0 0.5\n")
            << text;
    }
}

TEST(FaultSchedule, NamesTheLineAndTheCause)
{
    for (const auto& [row, message] : {std::pair("-1,crash,1", "time: '-1' is a negative time"),
                                       std::pair("soon,crash,1", "time: 'soon' is not a time"),
                                       std::pair("#REF!,crash,1", "time: '#REF!' is not a time"),
                                       std::pair("1,explode,1", "unknown action 'explode'"),
                                       std::pair("1,crash", "the row has no target"),
                                       std::pair("1,crash,-1", "target: '-1' is not between"),
                                       std::pair("1,crash,1,2", "crash takes no peer"),
                                       std::pair("1,link-down,1", "link-down needs a peer"),
                                       std::pair("1,pause,1", "pause needs a value"),
                                       std::pair("1,loss,1,2,1.5", "value: '1.5' is not between"),
                                       std::pair("1,loss,1,2,0,5", "the row has 6 cells"),
                                       std::pair("\"1,500\",crash,1", "the comma in '1,500'"),
                                       std::pair("1,\"cra", "a quote is never closed")})
    {
        EXPECT_THAT(
            [row = row] {
                FaultSchedule::Parse(Concat("time,action,target,peer,value\n\n", row), "f");
            },
            ThrowsMessage<InputError>(HasSubstr(Concat("f:3: ", message))));
    }
    EXPECT_THAT([] { FaultSchedule::Parse("time,action,host\n", "f"); },
                ThrowsMessage<InputError>(HasSubstr("f:1: the header has no column target")));
    EXPECT_THAT([] { FaultSchedule::Parse("1,crash,2\n", "f"); },
                ThrowsMessage<InputError>(HasSubstr("no header row")));
    EXPECT_THAT(
        [] { FaultSchedule::Parse("time_ms;action;target\n1.000;crash;1\n2,5;crash;2\n", "f"); },
        ThrowsMessage<InputError>(HasSubstr("f:2: the point in '1.000' may mark")));
    EXPECT_THROW(FaultSchedule().Crash(Seconds(-1), 0), InputError);
}

} // namespace

} // namespace ns3::ft
