#include "bench/work.h"

#include <math.h>

static void relax_cell(const float *from, float *to, int side, int x, int y, double omega)
{
    static const int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    static const int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    double f[9], density = 0, ux = 0, uy = 0;
    for (int d = 0; d < 9; d++) {
        f[d] =
            from[(d * side + (y - step_y[d] + side) % side) * side + (x - step_x[d] + side) % side];
        density += f[d];
        ux += f[d] * step_x[d];
        uy += f[d] * step_y[d];
    }
    for (int d = 0; d < 9; d++) {
        double weight = d == 0 ? 4 / 9.0 : d < 5 ? 1 / 9.0 : 1 / 36.0;
        double along = 3 * (ux * step_x[d] + uy * step_y[d]) / density;
        double rest = 1 + along + along * along / 2 - 1.5 * (ux * ux + uy * uy) / density / density;
        to[(d * side + y) * side + x] = (float)(f[d] + omega * (weight * density * rest - f[d]));
    }
}

void plan_lattice_boltzmann(struct work *work)
{
    enum { SIDE = 640, VALUES = 9 * SIDE * SIDE };
    float *from = random_floats(work, VALUES, 0.05f, 0.15f), *to = float_output(work, VALUES, 1e-5);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            relax_cell(from, to, SIDE, x, y, 1.25);
    LAUNCH(work, SIZE(SIDE, SIDE), SIZE(64, 1), BUFFER(from), BUFFER(to), INT(SIDE), FLOAT(1.25f));
}

void plan_lennard_jones(struct work *work)
{
    enum { SIDE = 32, ATOMS = SIDE * SIDE * SIDE, LIST = 96 };
    /* Sixteenths make every squared distance exact, and so every test against the cut-off. */
    float (*at)[4] = input(work, ATOMS * sizeof *at);
    for (int atom = 0; atom < ATOMS; atom++)
        for (int axis = 0; axis < 3; axis++)
            at[atom][axis] = (float)((atom >> 5 * axis) % SIDE * 20 + random_below(work, 4)) / 16;
    int *neighbours = input(work, LIST * ATOMS * sizeof(int));
    float *forces = float_output(work, 4 * ATOMS, 1e-4);
    for (int atom = 0; atom < ATOMS; atom++) {
        double force[4] = {0};
        for (int k = 0; k < LIST; k++) {
            int cell = (int)random_below(work, 124);
            cell += cell >= 62; /* any of the 5 x 5 x 5 around it but its own */
            int offset = cell % 5 - 2 + (cell / 5 % 5 - 2 + (cell / 25 - 2) * SIDE) * SIDE;
            int other = neighbours[k * ATOMS + atom] = (atom + offset + ATOMS) % ATOMS;
            double apart[3], squared = 0;
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] = at[atom][axis] - at[other][axis];
                squared += apart[axis] * apart[axis];
            }
            double sixth = 1 / (squared * squared * squared);
            for (int axis = 0; axis < 3 && squared < 9; axis++)
                force[axis] += apart[axis] * sixth * (2 * sixth - 1) / squared;
        }
        for (int axis = 0; axis < 4; axis++)
            forces[4 * atom + axis] = (float)force[axis];
    }
    LAUNCH(work, SIZE(ATOMS), SIZE(128), BUFFER(at), BUFFER(neighbours), BUFFER(forces), INT(ATOMS),
           INT(LIST), FLOAT(9));
}

void plan_ray_march(struct work *work)
{
    enum { SIDE = 512, WIDTH = 320, HEIGHT = 192, LIMIT = 600 };
    uint8_t (*heights)[SIDE] = input(work, SIDE * sizeof *heights);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            heights[y][x] = (uint8_t)(128 + 100 * sin(x * 0.07) * cos(y * 0.05) + (x ^ y) % 16);
    uint16_t (*distances)[WIDTH] = output(work, HEIGHT * sizeof *distances);
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++) {
            int steps = 1;
            while (steps < LIMIT &&
                   ((300 << 8) - steps * (64 + row)) >> 8 >
                       heights[steps % SIDE][steps * (column - WIDTH / 2) >> 8 & (SIDE - 1)])
                steps++;
            distances[row][column] = (uint16_t)steps;
        }
    LAUNCH(work, SIZE(WIDTH, HEIGHT), SIZE(16, 8), BUFFER(heights), BUFFER(distances), INT(SIDE),
           INT(LIMIT));
}
