/* Layers of neural networks, BLAS, and sums. */
#include "bench/work.h"

#include <math.h>

void plan_softmax(struct work *work)
{
    enum { ROWS = 2048, LENGTH = 1000, GROUP = 128 };
    float *scores = random_floats(work, ROWS * LENGTH, -8, 8);
    float *shares = float_output(work, ROWS * LENGTH, 1e-7);
    for (int first = 0; first < ROWS * LENGTH; first += LENGTH) {
        double sum = 0;
        for (int i = first; i < first + LENGTH; i++)
            sum += shares[i] = expf(scores[i]);
        for (int i = first; i < first + LENGTH; i++)
            shares[i] = (float)(shares[i] / sum);
    }
    LAUNCH(work, SIZE(ROWS * GROUP), SIZE(GROUP), BUFFER(scores), BUFFER(shares),
           LOCAL(GROUP * sizeof(float)), INT(LENGTH));
}

void plan_conv_layer(struct work *work)
{
    enum { SIDE = 64, PADDED = SIDE + 2, CHANNELS = 32, FILTERS = 32 };
    float *pixels = random_floats(work, CHANNELS * PADDED * PADDED, -1, 1);
    float *weights = random_floats(work, FILTERS * CHANNELS * 9, -1, 1);
    float *result = float_output(work, FILTERS * SIDE * SIDE, 1e-4);
    for (int i = 0; i < FILTERS * SIDE * SIDE; i++) {
        const float *corner = pixels + i / SIDE % SIDE * PADDED + i % SIDE;
        const float *weight = weights + i / (SIDE * SIDE) * CHANNELS * 9;
        double sum = 0;
        for (int channel = 0; channel < CHANNELS; channel++)
            for (int tap = 0; tap < 9; tap++)
                sum += corner[(channel * PADDED + tap / 3) * PADDED + tap % 3] * *weight++;
        result[i] = (float)fmax(sum, 0);
    }
    LAUNCH(work, SIZE(SIDE, SIDE, FILTERS), SIZE(16, 8, 1), BUFFER(pixels), BUFFER(weights),
           BUFFER(result), INT(CHANNELS), INT(SIDE));
}

void plan_gelu(struct work *work)
{
    enum { FEATURES = 3072, VALUES = 768 * FEATURES };
    float *values = random_floats(work, VALUES, -4, 4),
          *bias = random_floats(work, FEATURES, -1, 1);
    float *result = float_output(work, VALUES, 1e-5);
    for (int i = 0; i < VALUES; i++) {
        double x = values[i] + bias[i % FEATURES];
        result[i] = (float)(x / (1 + exp(-2 * 0.7978846 * (x + 0.044715 * x * x * x))));
    }
    LAUNCH(work, SIZE(VALUES), SIZE(256), BUFFER(values), BUFFER(bias), BUFFER(result),
           INT(FEATURES));
}

void plan_dense_int8(struct work *work)
{
    enum { SAMPLES = 128, INPUTS = 768, OUTPUTS = 768 };
    uint8_t (*samples)[INPUTS] = random_bytes(work, SAMPLES * sizeof *samples);
    int8_t (*weights)[OUTPUTS] = random_bytes(work, INPUTS * sizeof *weights);
    int8_t (*result)[OUTPUTS] = output(work, SAMPLES * sizeof *result);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int sums[OUTPUTS] = {0};
        for (int k = 0; k < INPUTS; k++)
            for (int unit = 0; unit < OUTPUTS; unit++)
                sums[unit] += samples[sample][k] * weights[k][unit];
        for (int unit = 0; unit < OUTPUTS; unit++)
            result[sample][unit] = (int8_t)larger(-128, smaller(sums[unit] >> 12, 127));
    }
    LAUNCH(work, SIZE(OUTPUTS, SAMPLES), SIZE(32, 4), BUFFER(samples), BUFFER(weights),
           BUFFER(result), INT(INPUTS), INT(OUTPUTS));
}

void plan_gemv(struct work *work)
{
    enum { ROWS = 4096, COLUMNS = 1500 };
    float *matrix = random_floats(work, ROWS * COLUMNS, -1, 1);
    float *vector = random_floats(work, COLUMNS, -1, 1), *result = float_output(work, ROWS, 1e-3);
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int k = 0; k < COLUMNS; k++)
            sum += matrix[row * COLUMNS + k] * vector[k];
        result[row] = (float)sum;
    }
    LAUNCH(work, SIZE(ROWS), SIZE(64), BUFFER(matrix), BUFFER(vector), BUFFER(result),
           INT(COLUMNS));
}

void plan_dsyrk(struct work *work)
{
    enum { N = 400 };
    /* Whole numbers, so that the sums are exact. */
    double (*a)[N] = input(work, N * sizeof *a), (*c)[N] = output(work, N * sizeof *c);
    for (int row = 0; row < N; row++)
        for (int column = 0; column < N; column++)
            a[row][column] = random_below(work, 1000);
    for (int row = 0; row < N; row++)
        for (int k = 0; k < N; k++)
            for (int column = 0; column <= row; column++)
                c[row][column] = (k ? c[row][column] : 0) + a[k][row] * a[k][column];
    LAUNCH(work, SIZE(N, N), SIZE(16, 16), BUFFER(a), BUFFER(c), INT(N));
}

enum { SUM_GROUP = 256, SUM_VALUES = 16384 * SUM_GROUP };

static void plan_sums(struct work *work, int **values, int **sums)
{
    work->options = "-cl-std=CL3.0";
    *values = input(work, SUM_VALUES * sizeof(int));
    *sums = output(work, SUM_VALUES / SUM_GROUP * sizeof(int));
    for (int group = 0; group < SUM_VALUES / SUM_GROUP; group++) {
        int sum = 0;
        for (int i = 0; i < SUM_GROUP; i++)
            sum += (*values)[group * SUM_GROUP + i] = (int)random_below(work, 2000) - 1000;
        (*sums)[group] = sum;
    }
}

void plan_sub_group_sum(struct work *work)
{
    int *values, *sums;
    plan_sums(work, &values, &sums);
    LAUNCH(work, SIZE(SUM_VALUES), SIZE(SUM_GROUP), BUFFER(values), BUFFER(sums),
           LOCAL(SUM_GROUP * sizeof(int)));
}

void plan_work_group_sum(struct work *work)
{
    int *values, *sums;
    plan_sums(work, &values, &sums);
    LAUNCH(work, SIZE(SUM_VALUES), SIZE(SUM_GROUP), BUFFER(values), BUFFER(sums));
}
