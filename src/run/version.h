/* Filled in by the build. */
#ifndef RUN_VERSION_H
#define RUN_VERSION_H

extern const char forage_version[], forage_commit[];

#endif
