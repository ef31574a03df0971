# SPDX-License-Identifier: GPL-2.0-or-later
DIST_NAME := lttng-bench-$(VERSION)
MAN_PAGE := $(BUILD)/share/man/man1/lttng-bench.1
# The kernel modules are those that "make kmod" has built, if any.
BUILT_FILES = $(RUNNER) $(HELPERS) $(MAN_PAGE) $(wildcard $(LIBEXEC)/kmod/*/*.ko)
DOC_FILES = $(wildcard README.md CHANGELOG.md LICENSE docs/*.* jenkins/*file jenkins/*.yaml \
	jenkins/*.sh jenkins/lava/*)

# SOURCE:DESTINATION. The installed tree mirrors build/, which is how the runner finds its helpers.
INSTALLED = $(foreach file,$(BUILT_FILES),$(file):$(file:$(BUILD)/%=%)) \
	$(foreach file,$(DOC_FILES),$(file):share/doc/lttng-bench/$(file)) \
	docs/results.schema.json:share/lttng-bench/results.schema.json \
	packaging/lttng-bench.bash:share/bash-completion/completions/lttng-bench

$(MAN_PAGE): packaging/lttng-bench.1.in Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

.PHONY: install uninstall dist deb
all: $(MAN_PAGE)

# Through the environment, a path needs no quoting whatever is in it.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: all
	@packaging/install-files install $(INSTALLED)

uninstall:
	@packaging/install-files uninstall $(INSTALLED)

# Only files that git tracks, and the same bytes from the same commit.
dist:
	@mkdir -p $(BUILD)
	git ls-files --error-unmatch -z . >$(BUILD)/dist-files
	tar --create --null --files-from=$(BUILD)/dist-files --transform='s,^,$(DIST_NAME)/,S' \
		--owner=0 --group=0 --numeric-owner --mode=go=rX --mtime=@$$(git log -1 --format=%ct) \
		--use-compress-program='gzip -n' --file=$(BUILD)/$(DIST_NAME).tar.gz

deb: all
	rm -rf $(BUILD)/deb
	@DESTDIR=$(BUILD)/deb/debian/lttng-bench PREFIX=/usr packaging/install-files install $(INSTALLED)
	CC='$(CC)' packaging/build-deb $(VERSION) $(BUILD)/deb $(BUILD)
