/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <yaml.h>

#include "suite/document.h"

/* Returns the node's number in `document`. */
static int add_text(yaml_document_t *document, const char *text)
{
	const struct node plain = { .text = (char *)text, .plain = true };
	/* libyaml quotes what YAML's syntax needs, but knows nothing of null and merges. */
	bool quote = node_is_blank(&plain) || node_is_null(&plain) || g_str_equal(text, "<<");

	return yaml_document_add_scalar(document, NULL, (yaml_char_t *)text, -1,
					quote ? YAML_SINGLE_QUOTED_SCALAR_STYLE
					      : YAML_ANY_SCALAR_STYLE);
}

/* jansson would write 0.1 as 0.10000000000000001. */
static int add_real(yaml_document_t *document, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	if (g_ascii_strtod(g_ascii_formatd(text, sizeof(text), "%.15g", value), NULL) != value)
		g_ascii_dtostr(text, sizeof(text), value);
	return add_text(document, text);
}

static int add_json(yaml_document_t *document, json_t *json)
{
	const char *key;
	json_t *child;
	size_t index;
	int node;

	if (json_is_object(json)) {
		node = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
		json_object_foreach(json, key, child)
			yaml_document_append_mapping_pair(document, node, add_text(document, key),
							  add_json(document, child));
	} else if (json_is_array(json)) {
		node = yaml_document_add_sequence(document, NULL,
						  json_is_object(json_array_get(json, 0))
							  ? YAML_BLOCK_SEQUENCE_STYLE
							  : YAML_FLOW_SEQUENCE_STYLE);
		json_array_foreach(json, index, child)
			yaml_document_append_sequence_item(document, node,
							   add_json(document, child));
	} else if (json_is_string(json)) {
		node = add_text(document, json_string_value(json));
	} else if (json_is_real(json)) {
		node = add_real(document, json_real_value(json));
	} else {
		g_autofree char *text = json_dumps(json, JSON_ENCODE_ANY);

		node = add_text(document, text);
	}
	return node;
}

void document_write(json_t *root, FILE *stream)
{
	yaml_document_t document;
	yaml_emitter_t emitter;

	if (!yaml_emitter_initialize(&emitter) ||
	    !yaml_document_initialize(&document, NULL, NULL, NULL, true, true))
		g_error("out of memory");
	yaml_emitter_set_output_file(&emitter, stream);
	yaml_emitter_set_unicode(&emitter, true);
	yaml_emitter_set_width(&emitter, -1);
	add_json(&document, root);
	/* This frees the document. A failed write stays in the stream's error flag. */
	yaml_emitter_dump(&emitter, &document);
	yaml_emitter_delete(&emitter);
}
