/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Writes providers, and the emit.h that hits them, into the current folder:
 *
 *   generate random FOLDER COUNT SEED   COUNT providers of one event with random fields
 *   generate many FOLDER COUNT          one provider of COUNT events; only the first is hit
 *
 * It runs on the build machine, so it uses the C library alone. POSIX fixes the algorithm of
 * nrand48(), so a seed gives the same source everywhere.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELDS_MAX 10
#define TEXT_LENGTH_MIN 2
#define TEXT_LENGTH_MAX 128
#define NUMBERS_MAX 16

static unsigned short random_state[3];
static const char *folder;

static unsigned int draw(unsigned int low, unsigned int high)
{
	/* The low bits of a linear congruential generator are its weakest. */
	return low + (unsigned int)(nrand48(random_state) >> 8) % (high - low + 1);
}

static FILE *create(const char *name)
{
	char path[256];

	snprintf(path, sizeof(path), "%s/%s.h", folder, name);

	FILE *file = fopen(path, "w");

	if (!file)
		err(1, "cannot create %s", path);
	return file;
}

static void finish(FILE *file)
{
	if (ferror(file) || fclose(file))
		err(1, "cannot write in %s", folder);
}

static FILE *begin_provider(const char *file_name, const char *provider)
{
	FILE *file = create(file_name);

	fprintf(file,
		"#undef LTTNG_UST_TRACEPOINT_PROVIDER\n"
		"#define LTTNG_UST_TRACEPOINT_PROVIDER %s\n"
		"#undef LTTNG_UST_TRACEPOINT_INCLUDE\n"
		"#define LTTNG_UST_TRACEPOINT_INCLUDE \"%s/%s.h\"\n"
		"#if !defined(GUARD_%s) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)\n"
		"#define GUARD_%s\n"
		"#include <lttng/tracepoint.h>\n",
		provider, folder, file_name, provider, provider);
	return file;
}

static void end_provider(FILE *file)
{
	fputs("#endif\n#include <lttng/tracepoint-event.h>\n", file);
	finish(file);
}

static void write_random_field(FILE *file, unsigned int index)
{
	unsigned int kind = draw(0, 8);
	unsigned int characters = draw(TEXT_LENGTH_MIN, TEXT_LENGTH_MAX);
	unsigned int numbers = draw(1, NUMBERS_MAX);
	static const char *const scalars[][2] = {
		{ "integer", "int" },
		{ "integer", "long" },
		{ "float", "float" },
		{ "float", "double" },
	};

	fputs("\t\tlttng_ust_field_", file);
	if (kind < 4)
		fprintf(file, "%s(%s, f%u, (%s)value)\n", scalars[kind][0], scalars[kind][1], index,
			scalars[kind][1]);
	else if (kind == 4)
		fprintf(file, "string(f%u, text + %u)\n", index, TEXT_LENGTH_MAX - characters);
	else if (kind == 5)
		fprintf(file, "sequence(int, f%u, numbers, unsigned int, %u)\n", index, numbers);
	else if (kind == 6)
		fprintf(file, "sequence_text(char, f%u, text, unsigned int, %u)\n", index,
			characters);
	else if (kind == 7)
		fprintf(file, "array(int, f%u, numbers, %u)\n", index, numbers);
	else
		fprintf(file, "array_text(char, f%u, text, %u)\n", index, characters);
}

static void write_random_emit(unsigned int count)
{
	FILE *file = create("emit");

	fprintf(file, "#include \"%s/providers.h\"\nstatic const char emit_text[] = \"", folder);
	for (unsigned int i = 0; i < TEXT_LENGTH_MAX; i++)
		fputc((int)draw('a', 'z'), file);
	fprintf(file,
		"\";\nstatic const int emit_numbers[%u] = { 1 };\n"
		"#define HIT(n, value) "
		"lttng_ust_tracepoint(lttng_bench_##n, event, (int)(value), emit_text, emit_numbers)\n"
		"#define EMIT(value) do {",
		NUMBERS_MAX);
	for (unsigned int i = 0; i < count; i++)
		fprintf(file, " HIT(%u, value);", i);
	fprintf(file, " } while (0)\n#define EMIT_ONE(value) switch ((value) %% %u) {", count);
	for (unsigned int i = 0; i < count; i++)
		fprintf(file, " case %u: HIT(%u, value); break;", i, i);
	fputs(" }\n#define EMIT_STATE_IS(enabled) (1", file);
	for (unsigned int i = 0; i < count; i++)
		fprintf(file, " && TRACEPOINT_IS(lttng_bench_%u, event, enabled)", i);
	fputs(")\n", file);
	finish(file);
}

static void write_random(unsigned int count, unsigned long seed)
{
	FILE *all = create("providers");

	random_state[0] = 0x330e;
	random_state[1] = (unsigned short)seed;
	random_state[2] = (unsigned short)(seed >> 16);
	for (unsigned int i = 0; i < count; i++) {
		char provider[32];

		snprintf(provider, sizeof(provider), "lttng_bench_%u", i);
		fprintf(all, "#include \"%s/%s.h\"\n", folder, provider);

		FILE *file = begin_provider(provider, provider);

		fprintf(file,
			"LTTNG_UST_TRACEPOINT_EVENT(%s, event,\n"
			"\tLTTNG_UST_TP_ARGS(int, value, const char *, text, const int *, numbers),\n"
			"\tLTTNG_UST_TP_FIELDS(\n",
			provider);
		for (unsigned int field = 0, fields = draw(1, FIELDS_MAX); field < fields; field++)
			write_random_field(file, field);
		fputs("\t\tlttng_ust_field_unused(value) lttng_ust_field_unused(text)\n"
		      "\t\tlttng_ust_field_unused(numbers)))\n",
		      file);
		end_provider(file);
	}
	finish(all);
	write_random_emit(count);
}

static void write_many(unsigned int count)
{
	FILE *file = begin_provider("providers", "lttng_bench");

	fputs("LTTNG_UST_TRACEPOINT_EVENT_CLASS(lttng_bench, one_int, LTTNG_UST_TP_ARGS(int, z),\n"
	      "\tLTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, z, z)))\n",
	      file);
	for (unsigned int i = 0; i < count; i++)
		fprintf(file,
			"LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(lttng_bench, one_int, lttng_bench, "
			"event_%u, LTTNG_UST_TP_ARGS(int, z))\n",
			i);
	end_provider(file);

	file = create("emit");
	fprintf(file,
		"#include \"%s/providers.h\"\n"
		"#define EMIT(value) lttng_ust_tracepoint(lttng_bench, event_0, (int)(value))\n"
		"#define EMIT_STATE_IS(enabled) (TRACEPOINT_IS(lttng_bench, event_0, enabled) && "
		"TRACEPOINT_IS(lttng_bench, event_%u, enabled))\n",
		folder, count - 1);
	finish(file);
}

int main(int argc, char **argv)
{
	unsigned int count = argc > 3 ? (unsigned int)strtoul(argv[3], NULL, 10) : 0;

	folder = count ? argv[2] : NULL;
	if (count && argc == 5 && !strcmp(argv[1], "random"))
		write_random(count, strtoul(argv[4], NULL, 10));
	else if (count && argc == 4 && !strcmp(argv[1], "many"))
		write_many(count);
	else
		errx(2, "usage: generate random FOLDER COUNT SEED | many FOLDER COUNT");
	return 0;
}
