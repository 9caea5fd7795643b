#include "formats/table/tsl-dialect.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Bytes to try each separator on. */
#define SAMPLE_SIZE 32768

/* The sample grows to whole lines, but no further than this. */
#define MAX_SAMPLE_SIZE ((size_t)1 << 20)

/* The middle of a file is the part least likely to be titles or footers. */
static const char *take_sample(const char *text, size_t *length)
{
    if (*length <= SAMPLE_SIZE)
        return text;

    const char *start = text + (*length - SAMPLE_SIZE) / 2;
    const char *end = start + SAMPLE_SIZE;
    while (start > text && start[-1] != '\n' && start[-1] != '\r')
        start--;
    end += strcspn(end, "\r\n");
    if ((size_t)(end - start) > MAX_SAMPLE_SIZE)
        end = g_utf8_find_prev_char(start, start + MAX_SAMPLE_SIZE);
    *length = (size_t)(end - start);
    return start;
}

/* The right separator leaves the most text inside values, in rows of several cells. */
static size_t score_separator(const char *text, size_t length, char separator)
{
    g_autoptr(TslSheet) sheet = tsl_sheet_new(text, length, separator, 0, NULL, NULL);
    size_t score = 0;
    size_t n_split = 0;
    size_t n_whole = 0;

    for (size_t index = 0; sheet && index < sheet->n_rows; index++) {
        const TslRow *row = tsl_sheet_row(sheet, index);
        size_t covered = 0;

        for (size_t column = 0; column < row->n_cells && !row->is_comment; column++) {
            const TslCell cell = tsl_cell_parse(tsl_sheet_cell(sheet, row, column)->text, '.');
            if (tsl_cell_has_value(&cell) || tsl_text_is_number(cell.text, ','))
                covered += strlen(cell.text);
        }
        if (covered > 0)
            *(row->n_cells > 1 ? &n_split : &n_whole) += 1;
        score += covered;
    }
    return n_split >= n_whole ? score : 0;
}

/* 0 for a single column. */
static char choose_separator(const char *text, size_t length)
{
    char best = 0;
    size_t best_score = 0;

    text = take_sample(text, &length);
    for (const char *separator = "\t;|, "; *separator; separator++) {
        const size_t score = score_separator(text, length, *separator);

        /* Blanks split wherever tabs do, but close up empty cells; they must do far better. */
        if (score > best_score * (*separator == ' ' && best == '\t' ? 2 : 1)) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

/* Of a sheet that was parsed with points. */
static size_t count_comma_only(const TslSheet *sheet)
{
    size_t count = 0;

    for (size_t index = 0; index < sheet->n_rows && tsl_sheet_goes_on(sheet, index); index++) {
        const TslRow *row = tsl_sheet_row(sheet, index);

        for (size_t column = 0; column < row->n_cells && !row->is_comment; column++) {
            const TslCell *cell = tsl_sheet_cell(sheet, row, column);

            count += cell->kind == TSL_CELL_TEXT && tsl_text_is_number(cell->text, ',');
        }
    }
    return count;
}

/* The cells that are numbers with a point only, and one that is a number with either mark. */
typedef struct {
    size_t count;
    const TslRow *doubtful_row;
    const char *doubtful_text;
} Votes;

/* Stops once they outnumber `n_against`. */
static Votes count_point_only(const TslSheet *sheet, size_t n_against)
{
    Votes votes = {0};

    for (size_t index = 0;
         index < sheet->n_rows && votes.count <= n_against && tsl_sheet_goes_on(sheet, index);
         index++) {
        const TslRow *row = tsl_sheet_row(sheet, index);

        for (size_t column = 0; column < row->n_cells && !row->is_comment; column++) {
            const TslCell *cell = tsl_sheet_cell(sheet, row, column);

            if (cell->kind != TSL_CELL_NUMBER || !strpbrk(cell->text, ".,"))
                continue;
            if (!tsl_text_is_number(cell->text, ',')) {
                votes.count++;
            } else if (!votes.doubtful_row &&
                       (sheet->separator == ';' || strchr(cell->text, ','))) {
                /* 1.234 is in doubt only among semicolons, the separator of decimal-comma locales.
                 */
                votes.doubtful_row = row;
                votes.doubtful_text = cell->text;
            }
        }
    }
    return votes;
}

static bool parse_cells(TslSheet *sheet, TslDecimalMark given, GError **error)
{
    if (!tsl_sheet_parse_cells(sheet, given == TSL_DECIMAL_COMMA ? ',' : '.', error))
        return false;
    if (given != TSL_DECIMAL_AUTO)
        return true;

    const size_t n_comma = count_comma_only(sheet);
    const Votes points = count_point_only(sheet, n_comma);

    if (g_cancellable_set_error_if_cancelled(sheet->cancellable, error))
        return false;
    if (n_comma == points.count && points.doubtful_row)
        return tsl_refuse(error,
                          _("On line %zu, “%s” could be a fraction or thousands; give the decimal "
                            "mark with --decimal point or --decimal comma."),
                          points.doubtful_row->line, points.doubtful_text);
    return n_comma <= points.count || tsl_sheet_parse_cells(sheet, ',', error);
}

/* One column with decimal commas looks like two of whole numbers, until "3,05" or "-0,5". */
static bool check_commas_separate(const TslSheet *sheet, GError **error)
{
    const TslRow *suspect = NULL;

    for (size_t index = 0; index < sheet->n_rows; index++) {
        const TslRow *row = tsl_sheet_row(sheet, index);
        const char *whole = tsl_sheet_cell(sheet, row, 0)->text;
        const char *fraction = tsl_sheet_cell(sheet, row, 1)->text;

        if (row->is_comment || row->n_cells < 2 || !tsl_text_is_number(whole, '.'))
            continue;
        if (!tsl_sheet_goes_on(sheet, index) || row->n_cells > 2 || strchr(whole, '.') ||
            strchr(fraction, '.') || !g_ascii_isdigit(*fraction))
            return true;
        if (!suspect && (g_str_equal(whole, "-0") || (fraction[0] == '0' && fraction[1] != '\0')))
            suspect = row;
    }
    return !suspect ||
           tsl_refuse(error,
                      _("On line %zu, “%s,%s” could be one number or two; use --separator none or "
                        "--separator comma."),
                      suspect->line, tsl_sheet_cell(sheet, suspect, 0)->text,
                      tsl_sheet_cell(sheet, suspect, 1)->text);
}

TslSheet *tsl_dialect_read(const char *text, size_t length, const TslInput *input, GError **error)
{
    const TslReadOptions *options = input->options;
    const char *rest = tsl_skip_lines(text, options->skip_rows);
    const char chosen = options->separator ? options->separator
                                           : choose_separator(rest, length - (size_t)(rest - text));
    const char separator = chosen == '\n' ? '\0' : chosen;
    g_autoptr(TslSheet) sheet =
        tsl_sheet_new(text, length, separator, options->skip_rows, input->cancellable, error);

    if (!sheet ||
        (separator == ',' && !options->separator && !check_commas_separate(sheet, error)) ||
        !parse_cells(sheet, options->decimal, error))
        return NULL;
    return g_steal_pointer(&sheet);
}
