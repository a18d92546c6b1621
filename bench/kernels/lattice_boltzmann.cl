/* One step of a D2Q9 fluid on a torus: pull from the neighbours, then relax. */
constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant float weight[9] = {4 / 9.0f,  1 / 9.0f,  1 / 9.0f,  1 / 9.0f, 1 / 9.0f,
                            1 / 36.0f, 1 / 36.0f, 1 / 36.0f, 1 / 36.0f};

kernel void lattice_boltzmann(global const float *from, global float *to, int side, float omega)
{
    int x = get_global_id(0), y = get_global_id(1);
    float f[9], density = 0, ux = 0, uy = 0;
    for (int d = 0; d < 9; d++) {
        int source_x = (x - step_x[d] + side) % side, source_y = (y - step_y[d] + side) % side;
        f[d] = from[(d * side + source_y) * side + source_x];
        density += f[d];
        ux += f[d] * step_x[d];
        uy += f[d] * step_y[d];
    }
    ux /= density;
    uy /= density;
    for (int d = 0; d < 9; d++) {
        float along = 3 * (ux * step_x[d] + uy * step_y[d]);
        float rest = 1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy);
        to[(d * side + y) * side + x] = f[d] + omega * (weight[d] * density * rest - f[d]);
    }
}
