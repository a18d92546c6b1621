#include "bench/work.h"

#include <math.h>

/* The largest value that at most four of the nine are under. */
static uint8_t median_of(const uint8_t window[9])
{
    int median = 0;
    for (int i = 0; i < 9; i++) {
        int under = 0;
        for (int j = 0; j < 9; j++)
            under += window[j] < window[i];
        median = larger(median, window[i] * (under <= 4));
    }
    return (uint8_t)median;
}

void plan_median(struct work *work)
{
    enum { WIDTH = 1920, HEIGHT = 1080 };
    uint8_t (*from)[WIDTH] = random_bytes(work, HEIGHT * sizeof *from);
    uint8_t (*to)[WIDTH] = output(work, HEIGHT * sizeof *to);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            uint8_t window[9];
            for (int i = 0; i < 9; i++)
                window[i] = from[larger(0, smaller(y + i / 3 - 1, HEIGHT - 1))]
                                [larger(0, smaller(x + i % 3 - 1, WIDTH - 1))];
            to[y][x] = median_of(window);
        }
    LAUNCH(work, SIZE(WIDTH, HEIGHT), SIZE(0), BUFFER(from), BUFFER(to), INT(WIDTH), INT(HEIGHT));
}

void plan_bilateral(struct work *work)
{
    enum { SIDE = 384, RADIUS = 3 };
    float *from = random_floats(work, SIDE * SIDE, 0, 1),
          *to = float_output(work, SIDE * SIDE, 1e-5);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        double sum = 0, total = 0;
        for (int v = larger(y - RADIUS, 0); v <= smaller(y + RADIUS, SIDE - 1); v++)
            for (int u = larger(x - RADIUS, 0); u <= smaller(x + RADIUS, SIDE - 1); u++) {
                double value = from[v * SIDE + u], unlike = value - from[i];
                double weight =
                    exp(-0.125 * ((u - x) * (u - x) + (v - y) * (v - y)) - 8 * unlike * unlike);
                sum += weight * value;
                total += weight;
            }
        to[i] = (float)(sum / total);
    }
    LAUNCH(work, SIZE(SIDE, SIDE), SIZE(16, 16), BUFFER(from), BUFFER(to), INT(SIDE), INT(RADIUS));
}
