#include "view/report.h"

#include "view/destination.h"
#include "view/page.h"
#include "view/players.h"

#include <forage/toolkit.h>

bool write_report(const Subject *subject, const char *path, bool always_play, forage_error *error) {
    json_auto_t *data = subject_data(subject, error);
    if (!data) return false;
    const Setup *setup = &subject->setup;
    if (setup->game && setup->game->replay && (always_play || !setup->world.costly))
        record_players(setup, json_object_get(json_object_get(data, "run"), "players"));
    AUTO_FREE char *html = page_html(data);
    return write_page_about(subject->folder, path, html, error);
}
