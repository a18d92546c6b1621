#ifndef WEFT_TESTS_HARNESS_LEAKS_H
#define WEFT_TESTS_HARNESS_LEAKS_H

/* Tests need not release their OpenCL objects. This keeps LeakSanitizer from counting those, and
 * what they refer to, so that what it reports at exit is what the driver lost. */
void test_excuse_unreleased_objects(void);

#endif
