/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Built from libyaml's events, because its own loader reads everything before a limit can be
 * checked, lets aliases form cycles, and forgets where an alias stood.
 */
#include "suite/document.h"

#include <yaml.h>

#define STANDARD_TAGS "tag:yaml.org,2002:"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

struct anchor {
	const struct node *node;
	size_t bytes; /* With its own aliases expanded. */
};

struct document {
	const char *source, *text;
	size_t length;
	yaml_parser_t parser;
	GPtrArray *nodes;    /* Owns every node. */
	GHashTable *anchors; /* Name -> struct anchor */
	size_t bytes;	     /* Read so far, with aliases expanded. */
	size_t alias_bytes;  /* The aliases' part of that. */
	struct node *root;
};

static void node_destroy(void *data)
{
	struct node *node = data;

	g_free(node->text);
	g_clear_pointer(&node->children, g_ptr_array_unref);
	g_free(node);
}

static struct node *add_node(struct document *document, yaml_mark_t mark)
{
	struct node *node = g_new0(struct node, 1);

	node->source = document->source;
	node->line = mark.line + 1;
	node->column = mark.column + 1;
	g_ptr_array_add(document->nodes, node);
	return node;
}

static const struct node *place_of(struct document *document, const char *byte)
{
	yaml_mark_t mark = { 0 };

	for (const char *at = document->text; at < byte; at++) {
		mark.line += *at == '\n';
		/* Columns count characters, as libyaml's do. */
		mark.column = *at == '\n' ? 0 : mark.column + ((*at & 0xc0) != 0x80);
	}
	return add_node(document, mark);
}

/* libyaml's own words rarely name what people really got wrong, so those cases come first. */
static bool explain_failure(struct document *document, GError **error)
{
	const yaml_parser_t *parser = &document->parser;
	const struct node *place = add_node(document, parser->problem_mark);
	const char *space = memmem(document->text, document->length, ":\u00a0", 3);
	int next = parser->error == YAML_SCANNER_ERROR ? *parser->buffer.pointer : 0;

	if (parser->error == YAML_MEMORY_ERROR)
		return error_set(error, "cannot read %s: out of memory", document->source);
	if (parser->error == YAML_READER_ERROR)
		return node_error(place_of(document, document->text + parser->problem_offset),
				  error, "%s; a suite is text in UTF-8", parser->problem);
	if (space)
		return node_error(place_of(document, space + 1), error,
				  "bad YAML: found a no-break space; type a plain one");
	if (next == '\t')
		return node_error(place, error, "bad YAML: found a tab; indent with spaces");
	if (next == '`')
		return node_error(place, error, "bad YAML: found '`'; remove Markdown's fences");
	if (!parser->context)
		return node_error(place, error, "bad YAML: %s", parser->problem);
	if (g_regex_match_simple("tag|anchor|alias", parser->context, 0, 0))
		return node_error(place, error,
				  "bad YAML: text that starts with !, & or * needs quotes");
	return node_error(place, error, "bad YAML: %s %s from line %zu", parser->problem,
			  parser->context, parser->context_mark.line + 1);
}

static bool next_event(struct document *document, yaml_event_t *event, GError **error)
{
	yaml_event_delete(event);
	return yaml_parser_parse(&document->parser, event) || explain_failure(document, error);
}

/* A filter such as !(z > 0) would otherwise lose its first word without a trace. */
static bool check_tag(const struct node *node, const yaml_char_t *tag, GError **error)
{
	if (!tag || g_str_has_prefix((const char *)tag, STANDARD_TAGS))
		return true;
	return node_error(node, error, "'!' starts a YAML tag; put the text in quotes");
}

static bool read_alias(struct document *document, struct node *node, const yaml_char_t *name,
		       GError **error)
{
	/* An anchor is listed only once it is complete, so there are no cycles. */
	const struct anchor *anchor = g_hash_table_lookup(document->anchors, name);

	if (!anchor)
		return node_error(node, error, "alias *%.100s has no anchor that ends before it",
				  name);
	document->bytes += anchor->bytes;
	document->alias_bytes += anchor->bytes;
	if (document->alias_bytes > DOCUMENT_ALIAS_BYTES_MAX)
		return node_error(node, error, "aliases expand past the limit of %d bytes",
				  DOCUMENT_ALIAS_BYTES_MAX);
	node->kind = anchor->node->kind;
	node->plain = anchor->node->plain;
	if (node->kind == NODE_TEXT)
		node->text = g_strdup(anchor->node->text);
	else
		node->children = g_ptr_array_ref(anchor->node->children);
	return true;
}

static bool read_text(struct document *document, struct node *node, const yaml_event_t *event,
		      GError **error)
{
	node->text = g_strdup((const char *)event->data.scalar.value);
	node->plain = event->data.scalar.plain_implicit;
	document->bytes += event->data.scalar.length;
	if (strlen(node->text) != event->data.scalar.length)
		return node_error(node, error, "text cannot hold a NUL character");
	return check_tag(node, event->data.scalar.tag, error);
}

static void add_pair(GPtrArray *pairs, const struct node *mapping, size_t index)
{
	g_ptr_array_add(pairs, (void *)node_key(mapping, index));
	g_ptr_array_add(pairs, (void *)node_value(mapping, index));
}

static bool merge(GPtrArray *pairs, GHashTable *keys, const struct node *from, GError **error)
{
	for (size_t i = 0; i < (from->kind == NODE_LIST ? node_size(from) : 1); i++) {
		const struct node *mapping = from->kind == NODE_LIST ? node_item(from, i) : from;

		if (mapping->kind != NODE_MAPPING)
			return node_mismatch(mapping, error, "what << merges", "a mapping");
		for (size_t j = 0; j < node_size(mapping); j++)
			if (g_hash_table_add(keys, node_key(mapping, j)->text))
				add_pair(pairs, mapping, j);
	}
	return true;
}

static bool finish_mapping(struct node *mapping, GError **error)
{
	g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) pairs = g_ptr_array_new();
	const struct node *merged = NULL;

	for (size_t i = 0; i < node_size(mapping); i++) {
		const struct node *key = node_key(mapping, i);

		if (key->kind != NODE_TEXT)
			return node_mismatch(key, error, "a key", "text");
		if (!g_hash_table_add(keys, key->text))
			return node_refuse(key, error, "duplicate key", "");
		if (key->plain && g_str_equal(key->text, "<<"))
			merged = node_value(mapping, i);
		else
			add_pair(pairs, mapping, i);
	}
	if (merged && !merge(pairs, keys, merged, error))
		return false;
	g_ptr_array_unref(mapping->children);
	mapping->children = g_steal_pointer(&pairs);
	return true;
}

static struct node *read_node(struct document *document, const yaml_event_t *event,
			      unsigned int depth, GError **error);

static bool read_children(struct document *document, struct node *node, unsigned int depth,
			  GError **error)
{
	g_auto(yaml_event_t) event = { 0 };

	if (depth == DOCUMENT_DEPTH_MAX)
		return node_error(node, error, "nested past the limit of %d levels",
				  DOCUMENT_DEPTH_MAX);
	node->children = g_ptr_array_new();
	while (next_event(document, &event, error)) {
		if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
			return true;

		struct node *child = read_node(document, &event, depth + 1, error);

		if (!child)
			return false;
		g_ptr_array_add(node->children, child);
	}
	return false;
}

/* Reads the node that `event` starts. */
static struct node *read_node(struct document *document, const yaml_event_t *event,
			      unsigned int depth, GError **error)
{
	struct node *node = add_node(document, event->start_mark);
	size_t bytes_before = document->bytes++;
	const yaml_char_t *name = NULL;
	bool read;

	if (event->type == YAML_ALIAS_EVENT) {
		read = read_alias(document, node, event->data.alias.anchor, error);
	} else if (event->type == YAML_SCALAR_EVENT) {
		name = event->data.scalar.anchor;
		read = read_text(document, node, event, error);
	} else if (event->type == YAML_SEQUENCE_START_EVENT) {
		name = event->data.sequence_start.anchor;
		node->kind = NODE_LIST;
		read = check_tag(node, event->data.sequence_start.tag, error) &&
		       read_children(document, node, depth, error);
	} else {
		name = event->data.mapping_start.anchor;
		node->kind = NODE_MAPPING;
		read = check_tag(node, event->data.mapping_start.tag, error) &&
		       read_children(document, node, depth, error) && finish_mapping(node, error);
	}
	if (!read)
		return NULL;
	if (name) {
		struct anchor anchor = { node, document->bytes - bytes_before };

		g_hash_table_insert(document->anchors, g_strdup((const char *)name),
				    g_memdup2(&anchor, sizeof(anchor)));
	}
	return node;
}

static bool read_stream(struct document *document, GError **error)
{
	g_auto(yaml_event_t) event = { 0 };

	do {
		bool starts = event.type == YAML_DOCUMENT_START_EVENT;

		if (!next_event(document, &event, error))
			return false;
		if (!starts)
			continue;

		struct node *root = read_node(document, &event, 0, error);

		if (!root)
			return false;
		/* A stray "---" makes a blank document. */
		if (node_is_blank(root))
			continue;
		if (document->root)
			return node_error(root, error, "a second YAML document; a file holds one");
		document->root = root;
	} while (event.type != YAML_STREAM_END_EVENT);
	return document->root ||
	       node_error(place_of(document, document->text), error, "the file is empty");
}

struct document *document_parse(const char *source, const char *text, size_t length, GError **error)
{
	AUTO(document) document = g_new0(struct document, 1);

	document->source = source;
	document->text = text;
	document->length = length;
	document->nodes = g_ptr_array_new_with_free_func(node_destroy);
	document->anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	if (length > DOCUMENT_BYTES_MAX) {
		node_set_error(place_of(document, document->text), error,
			       "the file is larger than the limit of %d bytes", DOCUMENT_BYTES_MAX);
		return NULL;
	}
	if (!yaml_parser_initialize(&document->parser))
		g_error("out of memory");
	yaml_parser_set_input_string(&document->parser, (const unsigned char *)text, length);
	return read_stream(document, error) ? g_steal_pointer(&document) : NULL;
}

void document_destroy(struct document *document)
{
	if (!document)
		return;
	yaml_parser_delete(&document->parser);
	g_hash_table_unref(document->anchors);
	g_ptr_array_unref(document->nodes);
	g_free(document);
}

const struct node *document_root(const struct document *document)
{
	return document->root;
}
