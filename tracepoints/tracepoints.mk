# SPDX-License-Identifier: GPL-2.0-or-later

# Another seed gives other tracepoints, and so a step in every gen-tp plot.
GEN_TP_SEED := 1
GENERATOR := $(BUILD)/gen/generate
TIDY_SOURCES += tracepoints/generate.c

$(GENERATOR): tracepoints/generate.c
	@mkdir -p $(@D)
	$(CC_FOR_BUILD) -std=gnu11 $(WARNINGS) -O1 $< -o $@

$(BUILD)/gen/stamp: $(GENERATOR) tracepoints/tracepoints.mk
	@cd $(@D) && mkdir -p gen-tp && ./generate random gen-tp 16 $(GEN_TP_SEED) && \
	for count in 1 100 1000; do \
		mkdir -p startup-$$count && ./generate many startup-$$count $$count || exit; \
	done
	@touch $@

PROVIDER_FLAGS = -D_LGPL_SOURCE \
	-DPROVIDER='"$(or $(wildcard tracepoints/$*.h),$*/providers.h)"'
$(BUILD)/obj/workers/provider-sum-no-lgpl.o: PROVIDER_FLAGS = -DPROVIDER='"tracepoints/sum.h"'

$(BUILD)/obj/workers/provider-%.o: tracepoints/provider.c $(BUILD)/gen/stamp
	@mkdir -p $(@D)
	$(WORKER_CC) $(PROVIDER_FLAGS) -c $< -o $@
