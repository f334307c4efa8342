#include "core/io/dialects.h"
#include "core/io/description.h"
#include "core/io/facts.h"
#include <math.h>
#include <string.h>

#define THOUSANDTHS 1000
#define ODDS_DECIMALS 4
#define MOST_WHOLE 9e18 /* fits in 64 bits */

/* Punctuation that is safe between any dialect's quotes, and in a cell of RTEC's. */
#define SAFE_MARKS ":/+"

struct _ActDialect {
  ActFormat format;
  double unit; /* seconds */
  char *signature_path;
  GString *signature;

  gboolean begun;
  gint64 last;    /* the data time of the last frame */
  double origin;  /* the data time, in seconds, that is written as 0 */
  gint64 instant; /* `last`, as it is written */
  GString *point; /* MonPoly's open line */

  GString *text; /* where the current event goes, and its two times */
  gint64 valid, available;
};

static gboolean
is_simple (const char *text)
{
  while (g_ascii_isalnum (*text) || *text == '_')
    text++;
  return !*text;
}

static gboolean
is_word (const char *text)
{
  return g_ascii_islower (*text) && is_simple (text) && strcmp (text, "not") != 0;
}

/* SWI-Prolog and clingo share only these three escapes. */
static void
append_string (GString *out, const char *text)
{
  g_string_append_c (out, '"');
  for (const char *c = text; *c; c++) {
    if (*c == '"' || *c == '\\' || *c == '\n')
      g_string_append_c (out, '\\');
    g_string_append_c (out, *c == '\n' ? 'n' : *c);
  }
  g_string_append_c (out, '"');
}

/* The other readers have no escapes in common, or none at all, so theirs are those of a URI. */
static void
append_text (const ActDialect *self, GString *out, const char *text, gboolean is_object)
{
  if (self->format == ACT_FORMAT_PROLOG) {
    if (is_object || !is_word (text))
      append_string (out, text);
    else
      g_string_append (out, text);
    return;
  }
  gboolean monpoly = self->format == ACT_FORMAT_MONPOLY, rtec = self->format == ACT_FORMAT_RTEC;
  gboolean marked = is_object && !monpoly, simple = is_simple (text);
  const char *quote = monpoly ? "\"" : rtec || (marked ? simple : is_word (text)) ? "" : "'";
  g_string_append (out, quote);
  if (marked)
    g_string_append_c (out, 'o');
  if (simple)
    g_string_append (out, text);
  else
    g_string_append_uri_escaped (out, text, rtec ? SAFE_MARKS : SAFE_MARKS " ", TRUE);
  g_string_append (out, quote);
}

/* Appends the @mark that goes before a time, and the @time. */
static void
append_time (GString *out, char mark, gint64 time)
{
  act_json_put_integer (&(ActJsonWriter){ .text = g_string_append_c (out, mark) }, NULL, time);
}

static void
append_number (const ActDialect *self, GString *out, const ActTerm *term)
{
  ActJsonWriter json = { .text = out };
  gboolean whole = term->kind != ACT_TERM_NUMBER && term->kind != ACT_TERM_PROBABILITY;
  gboolean quoted = self->format == ACT_FORMAT_MONPOLY && term->kind == ACT_TERM_NAME;
  if (quoted)
    g_string_append_c (out, '"');
  if (self->format == ACT_FORMAT_PROLOG && !whole)
    act_json_put_integer (&json, NULL,
                          llrint (CLAMP (term->number * THOUSANDTHS, -MOST_WHOLE, MOST_WHOLE)));
  else if (term->kind == ACT_TERM_PROBABILITY)
    act_json_put_fixed (&json, NULL, term->number, ODDS_DECIMALS);
  else
    act_json_put_number (&json, NULL, term->number);
  if (quoted)
    g_string_append_c (out, '"');
}

static void
append_term (const ActDialect *self, GString *out, const ActTerm *term)
{
  if (!term->text)
    append_number (self, out, term);
  else if (term->kind == ACT_TERM_WORD) {
    g_autofree char *word = g_strdelimit (g_strdup (term->text), "-", '_');
    append_text (self, out, word, FALSE);
  } else
    append_text (self, out, term->text, term->kind == ACT_TERM_OBJECT);
}

static void
append_arguments (const ActDialect *self, GString *out, const ActTerm *terms, guint n)
{
  for (guint i = 0; i < n; i++) {
    g_string_append_c (out, i == 0 ? '(' : ',');
    append_term (self, out, &terms[i]);
  }
  if (n > 0)
    g_string_append_c (out, ')');
}

/* A constraint is a predicate of its own. One whose name could be taken for another's is marked. */
static void
append_constraint (GString *out, const char *name)
{
  static const char *const MONPOLY_OWN[] = { "tp", "ts", "tpts", NULL };
  gboolean plain = is_word (name) && !act_facts_use (name) && !g_strv_contains (MONPOLY_OWN, name)
                   && !g_str_has_prefix (name, "c_") && !g_str_has_prefix (name, "pair_");
  g_string_append (out, plain ? name : "c_");
  for (const char *c = name; !plain && *c; c++)
    g_string_append_printf (out, g_ascii_isalnum (*c) ? "%c" : "_%02x", (guchar) *c);
}

/* happensAt(start(climb,"7"),1000): what comes before who. */
static void
spell_event (const ActDialect *self, ActFact fact)
{
  ActTerm name = fact.terms[fact.n_objects];
  if (name.kind == ACT_TERM_NAME && strcmp (fact.predicate, "track_start") != 0) {
    memmove (fact.terms + 1, fact.terms, fact.n_objects * sizeof name);
    fact.terms[0] = name;
  }
  gsize skip = g_str_has_prefix (fact.predicate, "act_") ? strlen ("act_") : 0;
  g_string_append (self->text, "happensAt(");
  g_string_append (self->text, fact.predicate + skip);
  append_arguments (self, self->text, fact.terms, fact.n_terms);
  append_time (self->text, ',', self->valid);
  g_string_append (self->text, ").\n");
}

/* 0.84::holdsAt(high(o7)=true,1000), or 0.6::holdsAt(activity(o7)=climb,1000). */
static void
spell_fluent (const ActDialect *self, const ActFact *fact)
{
  const ActTerm *name = &fact->terms[fact->n_objects];
  append_term (self, self->text, name + 1);
  g_string_append (self->text, "::holdsAt(");
  if (fact->kind == ACT_FACT_CONSTRAINT)
    append_constraint (self->text, name->text);
  else
    g_string_append (self->text, fact->predicate);
  append_arguments (self, self->text, fact->terms, fact->n_objects);
  g_string_append (self->text, fact->kind == ACT_FACT_CONSTRAINT ? "=true" : "=");
  if (fact->kind != ACT_FACT_CONSTRAINT)
    append_term (self, self->text, name);
  append_time (self->text, ',', self->valid);
  g_string_append_c (self->text, ')');
}

/* Appends the name of @fact as a relation, which has one arity, and leaves it its arguments.
 * MonPoly's clock is the time of arrival, so there the valid time is one of them. */
static void
begin_relation (const ActDialect *self, GString *out, ActFact *fact)
{
  ActTerm *name = &fact->terms[fact->n_objects];
  if (fact->kind == ACT_FACT_CONSTRAINT) {
    append_constraint (out, name->text);
    *name = fact->terms[--fact->n_terms];
  } else
    g_string_append (fact->n_objects > 1 ? g_string_append_len (out, "pair_", -1) : out,
                     fact->predicate);
  if (self->format == ACT_FORMAT_MONPOLY && fact->kind == ACT_FACT_ONCE)
    fact->terms[fact->n_terms++] = (ActTerm){ ACT_TERM_TIME, .number = (double) self->valid };
}

/* Values keep the time of their snapshot. A tick is an empty time point. */
static void
spell_monpoly (ActDialect *self, ActFact fact)
{
  if (self->point->len == 0) {
    append_time (self->point, '@', self->instant);
    g_string_append_c (self->point, ' ');
  }
  if (fact.n_terms == 0)
    return;
  g_string_append (self->point, self->point->str[self->point->len - 1] == ')' ? " " : "");
  begin_relation (self, self->point, &fact);
  append_arguments (self, self->point, fact.terms, fact.n_terms);
}

static void
spell_rtec (const ActDialect *self, ActFact fact)
{
  begin_relation (self, self->text, &fact);
  append_time (self->text, '|', self->available);
  append_time (self->text, '|', self->valid);
  for (guint i = 0; i < fact.n_terms; i++)
    append_term (self, g_string_append_c (self->text, '|'), &fact.terms[i]);
  g_string_append_c (self->text, '\n');
}

static void
spell (const ActFact *facts, guint n, gpointer data)
{
  ActDialect *self = data;
  gboolean uncertain = facts->kind == ACT_FACT_CONSTRAINT || facts->kind == ACT_FACT_CHOICE;
  for (guint i = 0; i < n; i++) {
    if (self->format == ACT_FORMAT_MONPOLY)
      spell_monpoly (self, facts[i]);
    else if (self->format == ACT_FORMAT_RTEC)
      spell_rtec (self, facts[i]);
    else if (self->format == ACT_FORMAT_PROBLOG && uncertain) {
      spell_fluent (self, &facts[i]);
      g_string_append (self->text, i + 1 < n ? "; " : ".\n");
    } else
      spell_event (self, facts[i]);
  }
}

/* Adds the line of @facts to the signature, unless it is there. */
static void
declare (const ActFact *facts, guint n, gpointer data)
{
  ActDialect *self = data;
  ActFact fact = *facts;
  g_autoptr (GString) line = g_string_new ("\n");
  begin_relation (self, line, &fact);
  for (guint i = 0; i < fact.n_terms; i++) {
    ActTermKind kind = fact.terms[i].kind;
    gboolean real = kind == ACT_TERM_NUMBER || kind == ACT_TERM_PROBABILITY;
    gboolean whole = kind == ACT_TERM_TIME || kind == ACT_TERM_COUNT;
    g_string_append_c (line, i == 0 ? '(' : ',');
    g_string_append (line, real ? "float" : whole ? "int" : "string");
  }
  g_string_append (line, ")\n");
  if (fact.n_terms > 0 && !strstr (self->signature->str, line->str))
    g_string_append (self->signature, line->str + 1);
}

static gboolean
save_signature (const ActDialect *self, GError **error)
{
  return g_file_set_contents (self->signature_path, self->signature->str + 1, -1, error);
}

gboolean
act_dialect_declare (ActDialect *self, const ActFrame *frame, GError **error)
{
  gsize length = self->signature->len;
  for (guint i = 0; self->signature_path && frame->certainties && i < frame->certainties->len;
       i++) {
    const ActCertainty *certainty = &g_array_index (frame->certainties, ActCertainty, i);
    guint n = certainty->tracks[1] ? 2 : 1;
    ActFact fact = { ACT_FACT_CONSTRAINT, .n_objects = n, .n_terms = n + 2,
                     .terms = { { ACT_TERM_OBJECT }, { ACT_TERM_OBJECT } } };
    fact.terms[n] = (ActTerm){ ACT_TERM_NAME, certainty->name };
    fact.terms[n + 1].kind = ACT_TERM_PROBABILITY;
    declare (&fact, 1, self);
  }
  return self->signature->len == length || save_signature (self, error);
}

ActDialect *
act_dialect_new (const ActWriterSettings *settings, GError **error)
{
  ActDialect *self = g_new (ActDialect, 1);
  *self = (ActDialect){ settings->format, settings->time_unit, g_strdup (settings->signature),
                        g_string_new ("\n"), .point = g_string_new (NULL) };
  act_facts_list (declare, self);
  if (self->signature_path && !save_signature (self, error))
    g_clear_pointer (&self, act_dialect_free);
  return self;
}

void
act_dialect_free (ActDialect *self)
{
  g_free (self->signature_path);
  g_string_free (self->signature, TRUE);
  g_string_free (self->point, TRUE);
  g_free (self);
}

/* Seconds are rounded to what JSON holds first, so that a frame and its events agree. */
static gint64
count_units (const ActDialect *self, double seconds)
{
  double steps = rint ((seconds - self->origin) / ACT_RESOLUTION);
  return (gint64) floor (steps / rint (self->unit / ACT_RESOLUTION) + 0.5);
}

void
act_dialect_end_instant (ActDialect *self, GString *text)
{
  if (self->point->len > 0)
    g_string_append (g_string_append_len (text, self->point->str, (gssize) self->point->len),
                     ";\n");
  g_string_truncate (self->point, 0);
}

/* Written time never falls: after a clock reset it goes on from where it was. */
void
act_dialect_begin (ActDialect *self, const ActFrame *frame, GString *text)
{
  double seconds = (double) act_to_microseconds (frame->time) * ACT_RESOLUTION;
  if (!self->begun)
    self->origin = seconds;
  else if (frame->time < self->last)
    self->origin = seconds - (double) (self->instant + 1) * self->unit;
  if (frame->time != self->last)
    act_dialect_end_instant (self, text);
  self->begun = TRUE;
  self->last = frame->time;
  self->instant = count_units (self, seconds);
}

void
act_dialect_add (ActDialect *self, const ActEventMember *event, const ActFrame *frame,
                 GString *text)
{
  const ActEventMember *available = act_member_find (event, "available");
  self->text = text;
  self->valid = count_units (self, act_member_get_number (act_member_find (event, "t")));
  self->available = available ? count_units (self, act_member_get_number (available)) : self->valid;
  act_facts_of_event (event, frame, spell, self);
}
