#include "cli/export_evaluations.h"

#include "base/json.h"
#include "cli/csv.h"
#include "cli/results.h"
#include "cli/sweep_export.h"
#include "genome/genome.h"
#include "setup/folder.h"
#include "status/evaluations.h"
#include "status/status.h"
#include "status/whole_rows.h"

#include <math.h>
#include <string.h>

static const char *const fixed_columns[] = {"id",     "generation", "purpose", "seed", "status",
                                            "reason", "started",    "seconds", "host", NULL};

typedef struct {
    json_t *leading;         /* a sweep's own columns, by the keys of its runs */
    json_t *genes, *outputs; /* each name's place among them, over all runs */
    size_t rows;

    json_t *run; /* the one in hand */
    forage_genome shape;
    int64_t end; /* rows that came after the header's survey may have other outputs */
    /* For each column, the number from 1 of the run's gene or the row's output; 0 for none. */
    size_t *gene_at, *output_at;
    char *names; /* of those outputs: most rows have the same as the one before */
    size_t names_size;
} Export;

/* Whether they differ from the last row's. */
static bool take_names(Export *export, const Outputs *outputs) {
    size_t size = outputs->names_size;
    if (size == export->names_size && (!size || !memcmp(export->names, outputs->names, size)))
        return false;
    export->names = reallocate(export->names, size + 1, 1);
    if (size) memcpy(export->names, outputs->names, size);
    export->names_size = size;
    return true;
}

static void place_outputs(Export *export, const Outputs *outputs) {
    if (!take_names(export, outputs)) return;
    memset(export->output_at, 0, json_object_size(export->outputs) * sizeof(size_t));
    const char *name = outputs->names;
    for (size_t i = 0; i < outputs->count; i++, name += strlen(name) + 1)
        export->output_at[json_integer_at(export->outputs, name)] = i + 1;
}

static bool survey_row(void *context, const Evaluation *row) {
    Export *export = context;
    const char *name = row->result.outputs.names;
    if (take_names(export, &row->result.outputs))
        for (size_t i = 0; i < row->result.outputs.count; i++, name += strlen(name) + 1)
            json_place_of(export->outputs, name);
    export->end = row->id + 1;
    return true;
}

/* A name that an earlier column has gets the prefix. */
static void add_headings(json_t *headings, json_t *names, const char *prefix) {
    const char *name;
    json_t *place;
    json_object_foreach (names, name, place) {
        char *heading = formatted("%s", name);
        for (bool taken = json_object_get(headings, name); taken;) {
            AUTO_FREE char *shorter = heading;
            heading = formatted("%s%s", prefix, shorter);
            taken = json_object_get(headings, heading) || json_object_get(names, heading);
        }
        json_place_of(headings, heading);
        free(heading);
    }
}

static void print_header(const Export *export) {
    json_auto_t *headings = json_object();
    const char *name;
    json_t *item;
    size_t i;
    json_array_foreach (export->leading, i, item) {
        name = json_string_value(item);
        AUTO_FREE char *heading =
            formatted("%s%s", name_index(fixed_columns, name) < 0 ? "" : "run_", name);
        json_place_of(headings, heading);
    }
    for (i = 0; fixed_columns[i]; i++) json_place_of(headings, fixed_columns[i]);
    add_headings(headings, export->genes, "params_");
    add_headings(headings, export->outputs, "output_");
    json_object_foreach (headings, name, item)
        csv_text(name, csv_end((size_t)json_integer_value(item), json_object_size(headings)));
}

static void print_fixed(const Evaluation *row) {
    csv_number((double)row->id, ',');
    csv_number((double)row->generation, ',');
    csv_text(purpose_names[row->purpose], ',');
    csv_number(row->purpose == PURPOSE_REUSED ? NAN : (double)call_seed(&row->call), ',');
    csv_text(status_names[row->result.status], ',');
    csv_text(row_reason(row), ',');
    csv_number(row->result.started, ',');
    csv_number(row->result.seconds, ',');
    csv_text(row->host, ',');
}

static bool print_row(void *context, const Evaluation *row) {
    Export *export = context;
    if (row->id >= export->end) return false;
    size_t genes = json_object_size(export->genes), outputs = json_object_size(export->outputs), i;
    json_t *key;
    json_array_foreach (export->leading, i, key)
        csv_value(json_object_get(export->run, json_string_value(key)), ',');
    print_fixed(row);
    for (i = 0; i < genes; i++) {
        char end = csv_end(i, genes + outputs);
        if (export->gene_at[i] && row->call.genome)
            csv_gene(&export->shape, row->call.genome, export->gene_at[i] - 1, end);
        else csv_number(NAN, end);
    }
    place_outputs(export, &row->result.outputs);
    for (i = 0; i < outputs; i++) {
        size_t own = export->output_at[i];
        if (own) csv_result(row->result.outputs.values[own - 1], csv_end(i, outputs));
        else csv_number(NAN, csv_end(i, outputs));
    }
    export->rows++;
    return !ferror(stdout);
}

static bool print_row_json(void *context, const Evaluation *row) {
    Export *export = context;
    const Result *result = &row->result;
    json_auto_t *line = json_object();
    json_t *outputs = json_object(), *settings = export->leading ? json_object() : NULL, *key;
    size_t i;
    json_array_foreach (export->leading, i, key)
        json_object_set(i ? settings : line, json_string_value(key),
                        json_object_get(export->run, json_string_value(key)));
    json_object_set_new(line, "settings", settings);
    const char *name = result->outputs.names;
    for (i = 0; i < result->outputs.count; i++, name += strlen(name) + 1) {
        json_auto_t *label = json_label(name);
        json_object_set_new(outputs, json_string_value(label),
                            json_measure(result->outputs.values[i]));
    }
    json_object_update_new(
        line,
        json_pack(
            "{sI sI ss so ss so so so so si so so so}", "id", (json_int_t)row->id, "generation",
            (json_int_t)row->generation, "purpose", purpose_names[row->purpose], "seed",
            row->purpose == PURPOSE_REUSED ? json_null() : json_integer(call_seed(&row->call)),
            "status", status_names[result->status], "reason", json_label(row_reason(row)),
            "started", json_measure(result->started), "seconds", json_measure(result->seconds),
            "host", json_label(row->host), "slot", row->slot, "stderr", json_label(result->errors),
            "genes", row->call.genome ? genome_json(&export->shape, row->call.genome) : json_null(),
            "outputs", outputs));
    print_json_line(line);
    export->rows++;
    return !ferror(stdout);
}

static void place_genes(Export *export) {
    free(export->gene_at);
    export->gene_at =
        allocate(json_object_size(export->genes) + export->shape.length, sizeof(size_t));
    for (size_t gene = 0; gene < export->shape.length; gene++) {
        AUTO_FREE char *name = gene_name(&export->shape, gene);
        export->gene_at[json_place_of(export->genes, name)] = gene + 1;
    }
}

/* An empty table must not stand for evaluations that cannot be read. */
static bool check_empty(const Archive *archive, forage_error *error) {
    Summary summary;
    bool read = record_summarise(archive, &summary, error);
    bool is_empty = !summary.end.rows;
    summary_free(&summary);
    return read && (is_empty || failure(error, "cannot export %s without the names of its genes",
                                        archive->folder));
}

static bool visit_run(Export *export, const Archive *archive, RowVisitor *visit,
                      forage_error *error) {
    json_auto_t *description = stored_genes(archive);
    if (!description) return check_empty(archive, error);
    if (!shape_from_description(description, &export->shape, error)) return false;
    place_genes(export);
    export->end = json_integer_at(export->run, "end");
    bool done = (visit == survey_row ? record_visit_all : visit_whole_rows)(archive, 0, visit,
                                                                            export, error);
    json_object_set_new(export->run, "end", json_integer(export->end));
    shape_close(&export->shape);
    return done;
}

static bool visit_runs(Export *export, const char *folder, json_t *runs, RowVisitor *visit,
                       forage_error *error) {
    const char *name;
    json_object_foreach (runs, name, export->run) {
        AUTO_FREE char *path =
            formatted("%s%s%s", folder, *name ? "/" SWEEP_RUNS_FOLDER "/" : "", name);
        if (*name && folder_kind(path) != FOLDER_RUN) continue;
        Archive archive;
        bool done =
            run_open_archive(path, &archive, error) && visit_run(export, &archive, visit, error);
        archive_close(&archive);
        if (!done) return false;
    }
    return true;
}

static bool print_table(Export *export, const char *folder, json_t *runs, forage_error *error) {
    if (!visit_runs(export, folder, runs, survey_row, error)) return false;
    export->output_at = allocate(json_object_size(export->outputs), sizeof(size_t));
    export->names_size = 0;
    print_header(export);
    return visit_runs(export, folder, runs, print_row, error);
}

bool export_evaluations(const char *folder, bool as_json, forage_error *error) {
    json_auto_t *leading = NULL, *genes = json_object(), *outputs = json_object();
    json_auto_t *runs = folder_kind(folder) == FOLDER_SWEEP ? sweep_runs(folder, &leading, error)
                                                            : json_pack("{s{}}", "");
    Export export = {leading, genes, outputs};
    bool done = runs && (as_json ? visit_runs(&export, folder, runs, print_row_json, error)
                                 : print_table(&export, folder, runs, error));
    if (done && !export.rows)
        notice("%s has no evaluations; they are kept for simulators and costly games, since "
               "release 1.2",
               folder);
    free(export.gene_at);
    free(export.output_at);
    free(export.names);
    return done;
}
