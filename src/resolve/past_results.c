#include "resolve/past_results.h"

#include "base/constraints.h"
#include "base/json.h"
#include "base/settings.h"
#include "genome/find.h"
#include "genome/genome.h"
#include "setup/folder.h"
#include "setup/reused.h"
#include "setup/setup.h"
#include "setup/trial_fields.h"
#include "setup/workdir.h"
#include "status/evaluations.h"
#include "status/status.h"
#include "status/whole_rows.h"
#include "store/record.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const Archive *archive;
    bool keeps_failures;
    forage_genome shape;
    FILE *out;
    size_t count;
} Writer;

static bool is_too_much(const Writer *writer) {
    return writer->count > MOST_GENOMES_IN_A_TEXT || ftell(writer->out) > MOST_BYTES_OF_GENOMES;
}

/* Takes over the members. As in `export evaluations`, a prefix keeps the outputs' names apart. */
static void write_line(Writer *writer, const void *genome, CallStatus status, json_t *members) {
    AUTO_FREE char *text = genome_format(&writer->shape, genome);
    json_auto_t *line = json_pack("{ss ss}", "genome", text, "status", status_names[status]);
    json_object_update_new(line, members);
    json_dumpf(line, writer->out, JSON_COMPACT);
    putc('\n', writer->out);
    writer->count++;
}

static void add_output(json_t *members, const char *name, size_t length, double value) {
    AUTO_FREE char *key = formatted("output_%.*s", (int)length, name);
    json_object_set_new(members, key, json_measure(value));
}

/* Adds NAME[0], NAME[1] ... as one list, and returns how many they are. */
static size_t add_array(json_t *members, const char **name, const double *values, size_t most) {
    const char *first = *name, *bracket = strrchr(first, '[');
    if (!bracket || strcmp(bracket, "[0]") != 0) return 0;
    size_t stem = (size_t)(bracket - first), count = 0;
    json_t *list = json_array();
    for (char index[32]; count < most; *name += strlen(*name) + 1) {
        snprintf(index, sizeof index, "[%zu]", count);
        if (strncmp(*name, first, stem) != 0 || strcmp(*name + stem, index) != 0) break;
        json_array_append_new(list, json_measure(values[count++]));
    }
    AUTO_FREE char *key = formatted("output_%.*s" ARRAY_MARK, (int)stem, first);
    json_object_set_new(members, key, list);
    return count;
}

/* A failure that is kept counts as a result that is not finite, once for all its attempts. */
static bool write_row(void *context, const Evaluation *row) {
    const Writer *writer = context;
    bool is_kept_failure = writer->keeps_failures && row->result.status > CALL_INVALID;
    if (row->company || !row->call.genome ||
        (is_kept_failure && !(row->is_blamed && row->purpose == PURPOSE_SEARCH)))
        return true;
    const Outputs *outputs = &row->result.outputs;
    json_t *members = json_object();
    const char *name = outputs->names;
    for (size_t i = 0, taken; i < outputs->count; i += taken) {
        if ((taken = add_array(members, &name, outputs->values + i, outputs->count - i))) continue;
        add_output(members, name, strlen(name), outputs->values[i]);
        name += strlen(name) + 1;
        taken = 1;
    }
    if (row->purpose != PURPOSE_REUSED)
        json_object_set_new(members, CALL_KEY,
                            json_sprintf(CALL_FORMAT, (unsigned long long)row->call.stream.seed,
                                         (unsigned long long)row->call.stream.label,
                                         (unsigned long long)row->call.number));
    write_line(context, row->call.genome, is_kept_failure ? CALL_INVALID : row->result.status,
               members);
    return !is_too_much(writer);
}

/* A population has only the sum by which the constraints are broken. That is the value of a single
 * broken one, and a constraint that holds counts as 0. */
static json_t *outputs_of_member(const json_t *settings, const Population *population,
                                 size_t member) {
    json_t *members = json_object();
    size_t constraints = constraint_count(settings);
    for (size_t i = 0; i < max_size(forage_settings_count(settings, "objective"), 1); i++) {
        const char *text = json_string_value(settings_item(settings, "objective", i));
        double sign,
            value = i ? population_outcomes(population, member)[i] : population->fitness[member];
        if (!text) text = "score";
        size_t length = split_objective(text, &sign);
        add_output(members, text, length, sign * value);
    }
    double violation = population_violation(population, member);
    for (size_t i = 0; i < constraints && (constraints == 1 || violation == 0); i++) {
        double tolerance;
        AUTO_FREE char *name = constraint_name(settings, i, &tolerance);
        add_output(members, name, strlen(name), violation > 0 ? violation + fmax(tolerance, 0) : 0);
    }
    return members;
}

/* A member that survives for several generations gives only one row. */
static void write_population(Writer *writer, const Population *population, json_t *seen) {
    for (size_t i = 0; i < population->size; i++) {
        const void *genome = population_genome(population, i);
        AUTO_FREE char *key = genome_format(&writer->shape, genome);
        append(&key, " %a", population->fitness[i]);
        if (json_object_get(seen, key)) continue;
        json_object_set(seen, key, json_null());
        write_line(writer, genome, isfinite(population->fitness[i]) ? CALL_OK : CALL_INVALID,
                   outputs_of_member(writer->archive->newest.settings, population, i));
    }
}

static bool write_populations(Writer *writer, forage_error *error) {
    const Archive *archive = writer->archive;
    json_auto_t *seen = json_object();
    for (int64_t at = 0; at <= archive->newest.last_generation && !is_too_much(writer); at++) {
        Population population;
        if (archive_nearest_kept(archive, at) != at) continue;
        if (!archive_read_population(archive, at, &population, error)) return false;
        write_population(writer, &population, seen);
        population_free(&population);
    }
    return true;
}

/* Rows from before a change of the simulator are not its results. */
static bool write_results(Writer *writer, forage_error *error) {
    const Archive *archive = writer->archive;
    json_auto_t *note = json_read_if_present(archive->folder, RULES_FILE);
    if (!visit_whole_rows(archive, json_integer_at(note, "since"), write_row, writer, error) ||
        (!writer->count && !json_object_get(note, "since") && !write_populations(writer, error)))
        return false;
    if (is_too_much(writer))
        return bad_input(error, "%s has more than the limit of %d results, or %d MiB of them",
                         archive->folder, MOST_GENOMES_IN_A_TEXT, MOST_BYTES_OF_GENOMES >> 20);
    return writer->count || bad_input(error, "%s has no results yet", archive->folder);
}

/* Whether the new run's `settings` call the archive's simulator in the same way, with its files
 * unchanged. Otherwise the user may have mended what made games fail. */
static bool has_same_simulator(const Context *context, const json_t *settings,
                               const Archive *archive, json_t *digests) {
    static const char *const beside_the_point[] = {"genes", "keep-cases", "retries", WORKDIR_KEY,
                                                   NULL};
    json_auto_t *source = json_copy(archive->newest.settings);
    json_object_set(source, WORKDIR_KEY, json_object_get(settings, WORKDIR_KEY));
    Setup setup;
    forage_error ignored;
    if (!digests || !setup_reopen(context, source, &setup, &ignored)) return false;
    bool is_same = setup_has_digests(&setup, digests);
    for (const forage_setting *row = setup.game->settings; is_same && row->name; row++) {
        const json_t *then = json_object_get(source, row->name),
                     *now = json_object_get(settings, row->name);
        is_same =
            then == now || json_equal(then, now) || name_index(beside_the_point, row->name) >= 0;
    }
    setup_close(&setup);
    return is_same;
}

static char *text_of_archive(const Context *context, const json_t *settings, const Archive *archive,
                             forage_error *error) {
    json_auto_t *description = stored_genes(archive);
    if (!description)
        forage_error_set(error, FORAGE_BAD_INPUT, "%s has no results yet", archive->folder);
    Writer writer = {archive};
    if (!description || !shape_from_description(description, &writer.shape, error)) return NULL;
    char *text;
    size_t size;
    if (!(writer.out = open_memstream(&text, &size))) fatal("out of memory");
    json_auto_t *digests = json_read_if_present(archive->folder, DIGESTS_FILE);
    writer.keeps_failures = has_same_simulator(context, settings, archive, digests);
    AUTO_FREE char *line = digests ? json_line(digests) : NULL;
    if (line) fprintf(writer.out, DIGESTS_MARK "%s\n", line);
    bool written = write_results(&writer, error);
    if (fclose(writer.out)) fatal("out of memory");
    shape_close(&writer.shape);
    mark_with_genes(description, &text);
    if (written) return text;
    free(text);
    return NULL;
}

char *past_results_text(const Context *context, const char *argument, const json_t *settings,
                        forage_error *error) {
    if (!path_exists(argument) && strpbrk(argument, "{\n")) return formatted("%s", argument);
    if (!is_folder(argument)) return read_text_file(argument, MOST_BYTES_OF_GENOMES, error);
    Archive archive;
    char *text = run_open_archive(argument, &archive, error)
                     ? text_of_archive(context, settings, &archive, error)
                     : NULL;
    archive_close(&archive);
    return text;
}
