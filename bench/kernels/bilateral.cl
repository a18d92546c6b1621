/* Smooths a picture and keeps its edges: neighbours count by distance and by likeness. */
kernel void bilateral(global const float *from, global float *to, int side, int radius)
{
    int x = get_global_id(0), y = get_global_id(1);
    float centre = from[y * side + x], sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            if (x + dx < 0 || x + dx >= side || y + dy < 0 || y + dy >= side)
                continue;
            float value = from[(y + dy) * side + x + dx], unlike = value - centre;
            float weight = exp(-0.125f * (dx * dx + dy * dy) - 8 * unlike * unlike);
            sum += weight * value;
            total += weight;
        }
    to[y * side + x] = sum / total;
}
