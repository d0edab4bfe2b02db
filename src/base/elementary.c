/* SLEEF's "cinz" functions give the same bits on every platform, and use no fused multiply-add. */
#include "base/maths.h"

#include <forage/maths.h>
#include <sleef.h>

double forage_sin(double x) { return Sleef_cinz_sind1_u35purec(x); }
double forage_cos(double x) { return Sleef_cinz_cosd1_u35purec(x); }
double forage_tanh(double x) { return Sleef_cinz_tanhd1_u35purec(x); }
double forage_exp(double x) { return Sleef_cinz_expd1_u10purec(x); }
double forage_log(double x) { return Sleef_cinz_logd1_u10purec(x); }
double forage_pow(double x, double y) { return Sleef_cinz_powd1_u10purec(x, y); }
double log_gamma(double x) { return Sleef_cinz_lgammad1_u10purec(x); }
