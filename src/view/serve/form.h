/* The numbers that the workbench lets one choose for an evolution. */
#ifndef VIEW_SERVE_FORM_H
#define VIEW_SERVE_FORM_H

#include "setup/setup.h"

extern const forage_setting pace_field;

/* With their limits, and the setup's values (Field in page/types.d.ts). */
json_t *form_fields(const Setup *setup);

/* The settings of the evolution that a request asks for. A field that it leaves out has the value
 * that the form shows. Nothing but fields is taken from it, so it cannot name a file. */
json_t *form_read(const Setup *setup, const json_t *request, forage_error *error);

/* One field's value, checked; its fallback if the request has none. */
json_t *field_read(const forage_setting *field, const json_t *request, forage_error *error);

#endif
