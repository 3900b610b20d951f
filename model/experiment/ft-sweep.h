// SPDX-License-Identifier: GPL-2.0-only

#ifndef FT_SWEEP_H
#define FT_SWEEP_H

#include "ns3/ft-nanos.h"

#include <cstdint>
#include <functional>
#include <list>
#include <string>

namespace ns3::ft
{

/**
 * Runs each point of a grid with each seed, several at a time. A subclass says what a run is.
 *
 * ns-3 aborts on much bad input, and keeps state that nothing resets. So each run has a worker, a
 * fork of this process, whose failure harms no other. No worker outlives Run, or this process.
 */
class Sweep
{
  public:
    /** One run, by its places in the lists of points and of seeds. */
    struct Cell
    {
        std::size_t point = 0;
        std::size_t seed = 0;
    };

    /** How a run ended. */
    enum class Fate : uint8_t
    {
        ANSWERED, //!< the text is what Work gave
        REFUSED,  //!< the text is that of an InputError
        DIED,     //!< the text says how, or that the run was past the time limit
    };

    /** What became of one run. */
    struct Ending
    {
        Fate fate = Fate::DIED;
        std::string text{};
        std::string output{}; //!< all that the worker printed
    };

    /** The cores that this process may use. */
    static uint32_t CountCores();
    /** In a worker: queues a message for Hear. */
    static void Tell(const std::string& message);
    /** In a worker: waits for what Hear answers. */
    static std::string Ask(const std::string& message);

    /** @param timeLimit on the wall clock, for a run or between two of its messages */
    explicit Sweep(uint32_t jobs, Nanos timeLimit = NEVER);
    virtual ~Sweep() = default;

    /**
     * Goes seed by seed, so that slow points are spread out. An exception from a subclass ends all
     * workers, and passes through.
     *
     * @return false if it was interrupted
     */
    bool Run(std::size_t points, std::size_t seeds);

  protected:
    /** Called just before a run's worker starts. False skips the run, say if it is stored. */
    virtual bool Prepare(Cell cell) = 0;
    /** The run itself, in the worker. */
    virtual std::string Work(Cell cell) = 0;
    /** Called for each run that was not skipped, in the order in which they end. */
    virtual void Finish(Cell cell, const Ending& ending) = 0;
    /** Takes a worker's message. Only Ask gets the answer. */
    virtual std::string Hear(Cell cell, const std::string& message);
    /** Called often; false interrupts. By default an Attendant shows progress and takes Ctrl-C. */
    virtual bool CarryOn(std::size_t done, std::size_t total);
    /** Whether the next worker needs this process's open files. By default it closes them. */
    virtual bool SharesFiles() const;
    /** Calls @p fork, which gives true in the worker. For an interpreter that must know of it. */
    virtual void AroundFork(const std::function<bool()>& fork);
    /** Calls @p wait, which blocks. For an interpreter that has other threads. */
    virtual void AroundWait(const std::function<void()>& wait);

  private:
    class Worker;

    void Wait(std::list<Worker>& workers);

    uint32_t m_jobs;
    Nanos m_timeLimit;
};

} // namespace ns3::ft

#endif // FT_SWEEP_H
