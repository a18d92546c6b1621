/* Walks a ray from each pixel through a height field until it hits the ground. */
kernel void ray_march(global const uchar *heights, global ushort *distances, int side, int limit)
{
    int column = get_global_id(0), row = get_global_id(1), width = get_global_size(0);
    int3 at = (int3)(0, 0, 300 << 8), heading = (int3)(column - width / 2, 256, -64 - row);
    int steps = 0;
    while (steps < limit) {
        at += heading;
        steps++;
        int2 cell = (at.xy >> 8) & (side - 1);
        if (at.z >> 8 <= heights[cell.y * side + cell.x])
            break;
    }
    distances[row * width + column] = steps;
}
