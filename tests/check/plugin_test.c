/* The wheel's plug-in for pytest. */
#include "tests/harness/emulation.h"
#include "tests/tools/common.h"

#include <stdlib.h>

static const char suite[] = "import os, subprocess, pytest\n"
                            "def run(*words):\n"
                            "    subprocess.run([os.environ['SUBJECT'], *words], check=True)\n"
                            "@pytest.mark.parametrize('n', range(6), ids='case ({})'.format)\n"
                            "def test_kernel(n):\n"
                            "    run('spill.cl', 'faulty' if n in (1, 4) else 'right')\n"
                            "def test_warning():\n"
                            "    run('leak', 'faulty')\n"
                            "def test_suppressed():\n"
                            "    run('two_queues', 'faulty')\n";

TEST(pytest_fails_just_the_tests_that_have_errors)
{
    test_needs_program("pytest");
    test_write_text("test_it.py", suite);
    test_write_text("spill.cl", "KERNEL(spill)\n{\n    out[ID + FAULT] = 1;\n}\n");
    test_write_text("known", "command-race *\n");
    setenv("SUBJECT", test_build_path("tests/check/check-subject"), true);
    setenv("PYTHONPATH", test_source_path("packaging/python"), true);
    setenv("PYTHONDONTWRITEBYTECODE", "1", true);
    setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1", true);
    setenv("PYTEST_PLUGINS", "weft_opencl.pytest_plugin", true);
    const char *out = EXITS(1, WEFT("check", "--suppressions=known", "pytest", "-q")).out;
    EXPECT_CONTAINS(out, ".F..F... ");
    EXPECT_CONTAINS(out, "test_kernel[case (1)] _");
    EXPECT_CONTAINS(out, "_\nspill.cl:3:21: error: out-of-bounds write");
    EXPECT_CONTAINS(out, "  in test test_it.py::test_kernel[case (4)] (call)");
    EXPECT_CONTAINS(EXITS(0, WEFT("run", "pytest", "-q")).out, "8 passed");
}
