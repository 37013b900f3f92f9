// Counts how far the driver lets a long loop run.
layout(local_size_x = 1) in;
layout(std430) buffer Rounds {
    uint rounds;
};

void main() {
    uint wanted = rounds;
    uint done = 0u;
    for (uint mixed = 1u; done < wanted && mixed != 0u; mixed *= 3u) ++done;
    rounds = done;
}
