/* Telling run folders, sweep folders and other folders apart. */
#ifndef SETUP_FOLDER_H
#define SETUP_FOLDER_H

#include <forage/error.h>

#define SETTINGS_FILE "settings.json"
#define BEST_FILE "best.txt"
#define CHAMPION_FILE "champion.json"
#define CHAMPIONS_FILE "champions.json"
#define DIGESTS_FILE "simulator.json"
#define RULES_FILE "rules.json"
#define LIVE_FILE "live.json"
#define CASES_FOLDER "cases"
#define SWEEP_FILE "sweep.json"
#define SWEEP_RUNS_FOLDER "runs"

typedef enum { FOLDER_UNUSED, FOLDER_RUN, FOLDER_SWEEP, FOLDER_FOREIGN } FolderKind;

/* Unused means absent, or holding nothing but hidden files and job logs. */
FolderKind folder_kind(const char *folder);

/* Fails, saying what the folder is instead. */
bool require_folder(const char *folder, FolderKind wanted, forage_error *error);

/* Makes an unused folder, or accepts a writable one of the wanted kind. */
bool claim_folder(const char *folder, FolderKind wanted, forage_error *error);

void remove_from_folder(const char *folder, const char *name);

#endif
