#include "core/logic/marks.h"
#include "tests/logic/oracle.h"
#include "tests/logic/rig.h"
#include <math.h>

#define MILLISECOND (ACT_SECOND / 1000)
#define NOT_TOLD 9

typedef struct {
  const Trace *trace;
  guint8 verdicts[MOST_ROWS];
} Record;

static void
receive (gpointer data, gint64 time, ActVerdict verdict)
{
  Record *record = data;
  int i = 0;

  while (record->trace->times[i] * MILLISECOND != time)
    i++;
  g_assert_cmpint (record->verdicts[i], ==, NOT_TOLD);
  record->verdicts[i] = verdict;
}

static ActMonitor *
monitor_new (const ActRule *rule, const Trace *trace, gboolean ordered, Record *record)
{
  record->trace = trace;
  memset (record->verdicts, NOT_TOLD, sizeof record->verdicts);
  return act_monitor_new (&rule->formula, (ActListener){ receive, record, ordered });
}

static void
step (ActMonitor *monitor, const ActRule *rule, const Trace *trace, int row)
{
  guint8 atoms[ACT_MAX_NODES];

  spread_atoms (rule, trace->values[row], atoms);
  act_monitor_step (monitor, trace->times[row] * MILLISECOND, atoms);
}

static void
draw_trace (GRand *random, int n, Trace *trace)
{
  double unknown = g_rand_boolean (random) ? 0 : 0.15, change = pow (g_rand_double (random), 2);

  trace->n = n;
  for (int i = 0; i < n; i++) {
    int gap = g_rand_int_range (random, 1, g_rand_int_range (random, 0, 20) ? 3 : 20);
    trace->times[i] = i > 0 ? trace->times[i - 1] + gap : g_rand_int_range (random, -50, 50);
    for (int a = 0; a < 3; a++)
      trace->values[i][a] = i > 0 && g_rand_double (random) > change ? trace->values[i - 1][a]
                            : g_rand_double (random) < unknown       ? ACT_UNKNOWN
                                                                     : 2 * g_rand_boolean (random);
  }
}

/* Just what follows from the first @n rows has been said: no more, and no less. */
static void
assert_agrees (Tree *tree, const Record *record, int n, const char *text)
{
  tree_evaluate (tree, record->trace, n);
  for (int i = 0; i < n; i++) {
    int told = record->verdicts[i] > ACT_TRUE ? ACT_UNKNOWN : record->verdicts[i];
    if (told != tree->values[i])
      g_error ("%s: row %d of %d is %d, not %d", text, i, n, told, tree->values[i]);
  }
}

static void
compare_on_random_formulas (guint cases, int rows, int widest, int every)
{
  static const char *const atoms[] = { "p", "q", "r" };
  g_autoptr (GRand) random = g_rand_new_with_seed (rows);

  for (guint c = 0; c < cases; c++) {
    g_autoptr (Tree) tree = tree_new (random, 1 + (int) c % 4, widest);
    g_autofree char *text = tree_print (tree, atoms);
    g_autoptr (ActRules) rules = rules_over_atoms (text);
    Trace trace;
    Record eager, ordered;

    draw_trace (random, g_rand_int_range (random, 1, rows), &trace);
    g_autoptr (ActMonitor) first = monitor_new (last_rule (rules), &trace, FALSE, &eager);
    g_autoptr (ActMonitor) second = monitor_new (last_rule (rules), &trace, TRUE, &ordered);
    for (int i = 0; i < trace.n; i++) {
      step (first, last_rule (rules), &trace, i);
      step (second, last_rule (rules), &trace, i);
      if (i % every == 0)
        assert_agrees (tree, &eager, i + 1, text);
    }
    act_monitor_finish (first);
    act_monitor_finish (second);
    assert_agrees (tree, &eager, trace.n, text);
    g_assert_null (memchr (eager.verdicts, NOT_TOLD, trace.n));
    g_assert_cmpmem (eager.verdicts, trace.n, ordered.verdicts, trace.n);
  }
}

static void
test_each_verdict_comes_as_soon_as_it_follows (void)
{
  compare_on_random_formulas (g_test_thorough () ? 400000 : 8000, 40, 8, 1);
}

static void
test_forgetting_changes_no_verdict (void)
{
  compare_on_random_formulas (g_test_thorough () ? 20000 : 600, MOST_ROWS, 12, 101);
  compare_on_random_formulas (g_test_thorough () ? 4000 : 100, MOST_ROWS - 1, 150, 101);
}

static void
test_marks_are_found_across_words (void)
{
  enum {
    WORDS = 200,
    END = WORDS * ACT_WORD_BITS
  };
  g_autofree guint64 *words = g_new0 (guint64, act_marks_size (WORDS));
  ActMarks marks = { words, WORDS };
  const int members[] = { -1, 63, 64, 4095, 9000, END };

  for (guint m = 1; members[m] < END; m++)
    act_marks_flip (marks, members[m]);
  for (int i = 0, m = 1; i < END; m += i++ == members[m]) {
    g_assert_cmpint (act_marks_next (marks, i, END), ==, members[m]);
    g_assert_cmpint (act_marks_previous (marks, i), ==, members[m - (i < members[m])]);
  }
}

/* Other monitors' verdicts */

/* Returns: (transfer full) (nullable): the lines of a shared file of verdicts */
static GStrv
read_lines (const char *folder, const char *name)
{
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "../shared/data/verdicts", folder, name, NULL);
  g_autofree char *text = NULL;

  if (g_file_get_contents (path, &text, NULL, NULL))
    return g_strsplit (g_strchomp (text), "\n", -1);
  g_test_skip ("there is no shared data beside the checkout");
  return NULL;
}

/* Appends a column `verdict` to @verdicts. */
static void
read_trace (const char *folder, const char *name, Trace *trace, GString *verdicts)
{
  g_auto (GStrv) lines = read_lines (folder, name);
  g_auto (GStrv) header = g_strsplit (lines[0], ",", -1);

  for (trace->n = 0; lines[trace->n + 1]; trace->n++) {
    g_auto (GStrv) cells = g_strsplit (lines[trace->n + 1], ",", -1);
    trace->times[trace->n] = g_ascii_strtoll (cells[0], NULL, 10);
    for (guint c = 1; header[c]; c++)
      if (header[c][0] == 'v')
        g_string_append_c (verdicts, cells[c][0]);
      else
        trace->values[trace->n][header[c][0] - 'p'] = cells[c][0] == '1' ? ACT_TRUE : ACT_FALSE;
  }
}

/* Returns: the number of verdicts checked, which are @expected or else those in the trace */
static gsize
check_case (const char *folder, const char *name, const char *formula, const char *expected)
{
  static const char *const spellings[][2] = {
    { "{", "" },    { "}", "" },      { "->", "implies" }, { "&&", "and" }, { "!", "not " },
    { ":", "ms:" }, { "[ms:", "[:" }, { "]", "ms]" },      { ":ms]", ":]" }
  };
  g_autoptr (GString) text = g_string_new (formula);
  g_autoptr (GString) verdicts = g_string_new (expected);
  Trace trace;
  Record record;

  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    g_string_replace (text, spellings[i][0], spellings[i][1], 0);
  read_trace (folder, name, &trace, verdicts);
  g_autoptr (ActRules) rules = rules_over_atoms (text->str);
  g_autoptr (ActMonitor) monitor = monitor_new (last_rule (rules), &trace, FALSE, &record);
  for (int i = 0; i < trace.n; i++)
    step (monitor, last_rule (rules), &trace, i);
  for (gsize i = 0; i < verdicts->len; i++)
    g_assert_cmpint (record.verdicts[i], ==, verdicts->str[i] == '1' ? ACT_TRUE : ACT_FALSE);
  return verdicts->len;
}

static void
test_every_verdict_of (gconstpointer folder)
{
  gboolean verimon = g_str_equal (folder, "verimon");
  g_auto (GStrv) cases = read_lines (folder, verimon ? "cases.tsv" : "index.tsv");
  gsize checked = 0;

  for (guint i = 1; cases && cases[i]; i++) {
    g_auto (GStrv) cells = g_strsplit (cases[i], "\t", -1);
    g_autofree char *name = g_strconcat (cells[0], verimon ? "" : ".csv", NULL);
    checked += check_case (folder, name, cells[verimon ? 1 : 3], verimon ? cells[3] : "");
  }
  g_test_message ("%" G_GSIZE_FORMAT " verdicts", checked);
  g_assert_true (!cases || checked > 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/monitor/earliest", test_each_verdict_comes_as_soon_as_it_follows);
  g_test_add_func ("/monitor/long-traces", test_forgetting_changes_no_verdict);
  g_test_add_func ("/monitor/marks", test_marks_are_found_across_words);
  g_test_add_data_func ("/monitor/verimon", "verimon", test_every_verdict_of);
  g_test_add_data_func ("/monitor/reelay", "reelay-discrete", test_every_verdict_of);
  return g_test_run ();
}
