#include "core/logic/lexer.h"
#include <gio/gio.h>
#include <math.h>
#include <string.h>

/* In bytes. */
#define LONGEST_TOKEN 255

typedef struct {
  const char *at;
  ActSpot spot;
  int brackets; /* inside them, a statement goes on over the end of a line */
} Cursor;

static void
advance (Cursor *cursor, const char *to)
{
  for (; cursor->at < to; cursor->at = g_utf8_next_char (cursor->at))
    if (*cursor->at == '\n')
      cursor->spot = (ActSpot){ cursor->spot.line + 1, 1 };
    else
      cursor->spot.column++;
}

static void
skip_blanks (Cursor *cursor)
{
  while (TRUE) {
    advance (cursor, cursor->at + strspn (cursor->at, cursor->brackets > 0 ? " \t\r\n" : " \t\r"));
    if (*cursor->at != '#')
      return;
    advance (cursor, cursor->at + strcspn (cursor->at, "\n"));
  }
}

static const char *
end_of_word (const char *at)
{
  while (*at == '_' || g_unichar_isalnum (g_utf8_get_char (at)))
    at = g_utf8_next_char (at);
  return at;
}

/* Sets the kind and number of the @token that starts @at. Returns: its end */
static const char *
scan (const char *at, ActToken *token)
{
  char *end;

  if (*at == '\n' || *at == ';') {
    token->kind = ACT_TOKEN_BREAK;
    return at + 1;
  }
  if (g_ascii_isdigit (at[*at == '.'])) {
    token->kind = ACT_TOKEN_NUMBER;
    token->number = g_ascii_strtod (at, &end);
    return end;
  }
  if (*at == '\'' || *at == '"') {
    token->kind = ACT_TOKEN_QUOTED;
    return at + 1 + strcspn (at + 1, *at == '"' ? "\"\n" : "'\n");
  }
  token->kind = end_of_word (at) > at ? ACT_TOKEN_WORD : ACT_TOKEN_SIGN;
  if (token->kind == ACT_TOKEN_WORD)
    return end_of_word (at);
  return strchr ("<>=!", *at) && at[1] == '=' ? at + 2 : g_utf8_next_char (at);
}

static void
read_token (ActLexer *self, Cursor *cursor)
{
  ActToken token = { .spot = cursor->spot };
  const char *start = cursor->at, *end = scan (start, &token);
  gboolean quoted = token.kind == ACT_TOKEN_QUOTED;

  if (quoted && *end != *start)
    act_lexer_fail (self, token.spot, "this quote is not closed; add %c after the name", *start);
  else if (end - start > LONGEST_TOKEN)
    act_lexer_fail (self, token.spot, "a name or number may be %d bytes long", LONGEST_TOKEN);
  else if (!isfinite (token.number))
    act_lexer_fail (self, token.spot, "this number is too large");
  if (self->mistake)
    return;
  token.text = g_string_chunk_insert_len (self->texts, start + quoted, end - start - quoted);
  cursor->brackets += (*start == '(' || *start == '[') - (*start == ')' || *start == ']');
  advance (cursor, end + quoted);
  g_array_append_val (self->tokens, token);
}

char *
act_rules_read_file (const char *path, gsize *length, GError **error)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (GInputStream) stream = (GInputStream *) g_file_read (file, NULL, error);
  g_autofree char *text = g_malloc (ACT_MAX_RULES_LENGTH + 1);

  if (!stream
      || !g_input_stream_read_all (stream, text, ACT_MAX_RULES_LENGTH + 1, length, NULL, error))
    return NULL;
  return g_steal_pointer (&text);
}

void
act_lexer_init (ActLexer *self, const char *text, gsize length)
{
  g_autofree char *copy = g_strndup (text, MIN (length, ACT_MAX_RULES_LENGTH));
  Cursor cursor = { copy, { 1, 1 } };
  const char *invalid;

  *self = (ActLexer){ .tokens = g_array_new (FALSE, FALSE, sizeof (ActToken)),
                      .texts = g_string_chunk_new (LONGEST_TOKEN),
                      .tried = g_ptr_array_new () };
  if (length > ACT_MAX_RULES_LENGTH) {
    act_lexer_fail (self, cursor.spot, "rules may be %d bytes long", ACT_MAX_RULES_LENGTH);
  } else if (!g_utf8_validate_len (copy, length, &invalid)) {
    advance (&cursor, invalid);
    act_lexer_fail (self, cursor.spot, "this is not text; save the rules as UTF-8");
  }
  while (!self->mistake && (skip_blanks (&cursor), *cursor.at))
    read_token (self, &cursor);
  g_array_append_vals (self->tokens, &(ActToken){ ACT_TOKEN_END, cursor.spot, "" }, 1);
}

void
act_lexer_clear (ActLexer *self)
{
  g_array_unref (self->tokens);
  g_string_chunk_free (self->texts);
  g_ptr_array_unref (self->tried);
  g_free (self->mistake);
}

const ActToken *
act_lexer_peek (const ActLexer *self, guint ahead)
{
  guint last = self->tokens->len - 1;

  return &g_array_index (self->tokens, ActToken,
                         self->mistake ? last : MIN (self->at + ahead, last));
}

const ActToken *
act_lexer_take (ActLexer *self)
{
  const ActToken *token = act_lexer_peek (self, 0);

  self->at++;
  g_ptr_array_set_size (self->tried, 0);
  return token;
}

gboolean
act_token_is (const ActToken *token, const char *text)
{
  return token->kind != ACT_TOKEN_QUOTED && g_str_equal (token->text, text);
}

gboolean
act_token_is_name (const ActToken *token)
{
  return token->kind == ACT_TOKEN_WORD || token->kind == ACT_TOKEN_QUOTED;
}

gboolean
act_lexer_accept (ActLexer *self, const char *text)
{
  g_ptr_array_add (self->tried, (gpointer) text);
  return act_token_is (act_lexer_peek (self, 0), text) && act_lexer_take (self);
}

void
act_lexer_expect (ActLexer *self, const char *text)
{
  if (act_lexer_accept (self, text))
    return;
  g_autofree char *what = g_strdup_printf ("'%s'", text);
  act_lexer_want (self, what);
}

const char *
act_lexer_name (ActLexer *self, const char *what)
{
  if (!act_token_is_name (act_lexer_peek (self, 0)))
    act_lexer_want (self, what);
  return g_intern_string (act_lexer_take (self)->text);
}

void
act_lexer_fail (ActLexer *self, ActSpot spot, const char *format, ...)
{
  va_list arguments;

  if (self->mistake)
    return;
  va_start (arguments, format);
  self->mistake = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  self->spot = spot;
}

/* What those who know other languages write for the keyword that follows it. */
static const char *
translate (const char *text)
{
  static const char *const pairs[][2] = { { "&", "and" },     { "|", "or" },  { "!", "not" },
                                          { "-", "implies" }, { "==", "is" }, { "=", "is" } };

  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (g_str_equal (text, pairs[i][0]))
      return pairs[i][1];
  return text;
}

void
act_lexer_want (ActLexer *self, const char *what)
{
  const ActToken *token = act_lexer_peek (self, 0);
  const char *meant = act_suggest (translate (token->text), self->tried);

  if (token->kind <= ACT_TOKEN_BREAK)
    act_lexer_fail (self, token->spot, "the statement ends too soon; add %s", what);
  else if (meant)
    act_lexer_fail (self, token->spot, "expected %s, not '%s'; did you mean '%s'?", what,
                    token->text, meant);
  else
    act_lexer_fail (self, token->spot, "expected %s, not '%s'", what, token->text);
}

/* The edit distance, without regard to case, where swapping two neighbours is one edit. */
static guint
count_edits (const char *a, const char *b)
{
  guint rows[3][LONGEST_TOKEN + 1], m = strlen (a), n = MIN (strlen (b), LONGEST_TOKEN);

  for (guint i = 0; i <= m; i++) {
    guint *row = rows[i % 3], *above = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];
    for (guint j = 0; j <= n; j++) {
      row[j] = i + j;
      if (i > 0 && j > 0)
        row[j] = MIN (MIN (row[j - 1], above[j]) + 1,
                      above[j - 1] + (g_ascii_tolower (a[i - 1]) != g_ascii_tolower (b[j - 1])));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = MIN (row[j], older[j - 2] + 1);
    }
  }
  return rows[m % 3][n];
}

/* A slip spoils a third of the letters at most. */
const char *
act_suggest (const char *word, const GPtrArray *words)
{
  guint fewest = strlen (word) / 3 + 1;
  const char *best = NULL;

  for (guint i = 0; i < words->len; i++) {
    guint edits = count_edits (word, words->pdata[i]);
    if (edits < fewest) {
      fewest = edits;
      best = words->pdata[i];
    }
  }
  return best;
}
