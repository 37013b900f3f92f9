// The wavefront's queues. Atomic operations on one address take turns, so a work group gathers its lanes' pushes and
// counts in shared memory, and makes one operation for each queue.
#include "schedule/job.glsl"
#include "schedule/path_store.glsl"

layout(std430) restrict buffer QueueBuffer {
    Queue queues[QUEUE_COUNT];
    uint queued[];  // The slot indices in the queues, with room for `slots` of them in each.
};

shared uint pushed[QUEUE_COUNT];  // First the number of the group's pushes, and then the place where they begin.
shared uint groupRays;

// The last group of a dispatch empties the queue for the next round. All the others have read it by then.
void finishGroup() {
    if (groupRays > 0u) atomicAdd(counters.rays, groupRays);
    if (atomicAdd(counters.finishedGroups, 1u) + 1u < gl_NumWorkGroups.x) return;
    counters.finishedGroups = queues[QUEUE].groups = queues[QUEUE].count = 0u;
}

// Every lane of the group must call this once, with NONE as the queue if it has nothing to push.
void pushAndReport(uint queue, uint slot, Counters tally) {
    uint lane = gl_LocalInvocationIndex;
    if (lane < uint(QUEUE_COUNT)) pushed[lane] = 0u;
    if (lane == 0u) groupRays = 0u;
    memoryBarrierShared();
    barrier();
    uint place = queue != NONE ? atomicAdd(pushed[queue], 1u) : 0u;
    if (tally.rays > 0u) atomicAdd(groupRays, tally.rays);
    memoryBarrierShared();
    barrier();
    if (lane < uint(QUEUE_COUNT) && pushed[lane] > 0u) {
        uint first = atomicAdd(queues[lane].count, pushed[lane]);
        atomicMax(queues[lane].groups, (first + pushed[lane] - 1u) / uint(GROUP_SIZE) + 1u);
        pushed[lane] = first;
    }
    if (lane == 0u) finishGroup();
    memoryBarrierShared();
    barrier();
    if (queue != NONE) queued[queue * slots + pushed[queue] + place] = slot;
    tally.rays = 0u;
    report(tally);
}
