/* Text in aligned columns. */
#pragma once
#include <glib.h>

typedef struct Table Table;

/* @headings are separated by tabs. One that begins with '>' aligns its column to the right. */
Table *table_new (const char *headings);
void table_free (Table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Table, table_free)

/* Fills the next cell; rows follow each other. */
void table_add (Table *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Likewise, and frees @text. */
void table_take (Table *self, char *text);

void table_print (const Table *self);
