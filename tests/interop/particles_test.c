/* The example that draws what its kernel computes. */
#include "tests/harness/opencl.h"
#include "tests/interop/opengl.h"

#include <math.h>
#include <string.h>

enum { SIDE = 512 };

/* After one unit of time, a circular orbit of radius r has turned by r^-1.5. */
static double distance_to_spiral(double x, double y)
{
    double radius = fmin(fmax(hypot(x, y), 0.25), 0.95), angle = pow(radius, -1.5);
    double along = radius * cos(angle), across = radius * sin(angle);
    double apart = fmin(hypot(x - along, y - across), hypot(x + along, y + across));
    /* That is measured round the circle, which the arm crosses at a slant. */
    return apart / hypot(1, 1.5 * angle) * SIDE / 2;
}

TEST(the_particles_example_draws_a_spiral, .settings = "LIBGL_ALWAYS_SOFTWARE=true")
{
    static const char header[] = "P6\n512 512\n255\n";
    need_egl();
    struct test_outcome outcome = TEST_COMMAND(test_build_path("examples/particles"), "stars.ppm");
    EXPECT_THAT(outcome.status == 0, "%s", outcome.err);
    size_t size;
    const char *file = test_read_file("stars.ppm", &size);
    EXPECT_EQ(size, strlen(header) + (size_t)SIDE * SIDE * 3);
    EXPECT_BYTES(file, header, strlen(header));

    const unsigned char *pixel = (const unsigned char *)file + strlen(header);
    int on_arms = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++, pixel += 3) {
            double x = (column + 0.5) * 2 / SIDE - 1, y = 1 - (row + 0.5) * 2 / SIDE;
            double distance = distance_to_spiral(x, y), radius = hypot(x, y);
            test_note("row %d, column %d", row, column);
            if (distance > 5)
                EXPECT_EQ(pixel[0] | pixel[1] | pixel[2], 0);
            if (distance < 0.7 && radius > 0.26 && radius < 0.94) {
                EXPECT_NEAR(pixel[0], 255 * (1 / sqrt(radius) - 1), 12);
                EXPECT_EQ(pixel[2], 255);
                on_arms++;
            }
        }
    }
    EXPECT_GT(on_arms, 1000);
}
