/* Cuts the text of rules into tokens, and words the first mistake in it.
 *
 * After a mistake there is only the end of the text, so a parser reads on and checks once. */
#pragma once
#include "core/logic/rules.h"
G_BEGIN_DECLS

typedef enum {
  ACT_TOKEN_END,
  ACT_TOKEN_BREAK, /* between statements */
  ACT_TOKEN_WORD,
  ACT_TOKEN_QUOTED,
  ACT_TOKEN_NUMBER,
  ACT_TOKEN_SIGN,
} ActTokenKind;

typedef struct {
  ActTokenKind kind;
  ActSpot spot;
  const char *text; /* lasts as long as the lexer */
  double number;
} ActToken;

typedef struct {
  GArray *tokens;
  GStringChunk *texts;
  guint at;
  GPtrArray *tried; /* what the present token has been compared with */
  char *mistake;
  ActSpot spot; /* of the mistake */
} ActLexer;

void act_lexer_init (ActLexer *self, const char *text, gsize length);
void act_lexer_clear (ActLexer *self);

/* The token that is @ahead after the present one. */
const ActToken *act_lexer_peek (const ActLexer *self, guint ahead);
const ActToken *act_lexer_take (ActLexer *self);

/* Whether @token is the keyword or sign @text. */
gboolean act_token_is (const ActToken *token, const char *text);
gboolean act_token_is_name (const ActToken *token);

/* Takes the present token if it is the keyword or sign @text. */
gboolean act_lexer_accept (ActLexer *self, const char *text);
void act_lexer_expect (ActLexer *self, const char *text);

/* Returns: the interned name that is next, which the user knows as @what */
const char *act_lexer_name (ActLexer *self, const char *what);

void act_lexer_fail (ActLexer *self, ActSpot spot, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Fails at the present token, which should have been @what, and suggests what was tried. */
void act_lexer_want (ActLexer *self, const char *what);

/* Returns: (nullable): the one of @words that @word is most likely a slip for */
const char *act_suggest (const char *word, const GPtrArray *words);

G_END_DECLS
