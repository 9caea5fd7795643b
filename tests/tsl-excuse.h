/* Lets a library's known and harmless complaint pass, where any other fails the test. */
#pragma once

/* Until the end of the present test. `pattern` is a glob, and must outlive that. */
void tsl_test_excuse(const char *pattern);
