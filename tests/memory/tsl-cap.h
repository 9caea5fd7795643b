/* This process's memory, in bytes. */
#pragma once

/* Lets the address space grow by only so much more, as `ulimit -v` does. */
void tsl_test_cap(double room);
void tsl_test_uncap(void);

/* The most that has been resident since the reset, which returns what is resident then. */
double tsl_test_reset_peak(void);
double tsl_test_peak(void);
