# make install    honours PREFIX and DESTDIR
# make deb        builds build/hilo_VERSION_ARCH.deb

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define HILO_VERSION "\(.*\)"/\1/p' include/hilo/base.h)
INSTALLED := $(DESTDIR)$(PREFIX)

.PHONY: install deb

$(BUILD)/hilo.1: $(HILO) $(PACKAGING)/manual.sh
	@sh $(PACKAGING)/manual.sh $(HILO) > $@

# Copies the files of folder $(1) into $(2), readable by all whatever the umask.
install_tree = (cd $(1) && find . -type f -exec install -D -m 644 {} "$(abspath $(2))/{}" \;)

install: $(HILO) $(LIBRARY) $(BUILD)/hilo.1
	install -D -s $(HILO) "$(INSTALLED)/bin/hilo"
	install -D -m 644 $(LIBRARY) "$(INSTALLED)/lib/libhilo.a"
	install -D -m 644 $(BUILD)/hilo.1 "$(INSTALLED)/share/man/man1/hilo.1"
	install -D -m 644 $(PACKAGING)/completion.bash "$(INSTALLED)/share/bash-completion/completions/hilo"
	install -D -m 644 $(PACKAGING)/completion.zsh "$(INSTALLED)/share/zsh/$(ZSH_FOLDER)/_hilo"
	install -D -m 644 -t "$(INSTALLED)/share/doc/hilo" README.md CHANGELOG.md CONTRIBUTING.md LICENSE
	install -D -m 644 include/hilo.h "$(INSTALLED)/include/hilo.h"
	@$(call install_tree,docs,$(INSTALLED)/share/doc/hilo/docs)
	@$(call install_tree,examples,$(INSTALLED)/share/doc/hilo/examples)
	@sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|' $(PACKAGING)/hilo.pc.in > $(BUILD)/hilo.pc
	install -D -m 644 $(BUILD)/hilo.pc "$(INSTALLED)/lib/pkgconfig/hilo.pc"

ZSH_FOLDER := site-functions
STAGE := $(BUILD)/package

deb: $(HILO) $(BUILD)/hilo.1
	@rm -rf $(STAGE)
	@$(MAKE) -s install DESTDIR=$(STAGE) PREFIX=/usr ZSH_FOLDER=vendor-completions
	@gzip -9n $(STAGE)/usr/share/man/man1/hilo.1
	@mv $(STAGE)/usr/share/doc/hilo/LICENSE $(STAGE)/usr/share/doc/hilo/copyright
	@install -d -m 755 $(STAGE) $(STAGE)/DEBIAN
	@sed "s|@VERSION@|$(VERSION)|; s|@ARCHITECTURE@|$$(dpkg --print-architecture)|; \
	      s|@LIBC@|$$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)|" \
	    $(PACKAGING)/control.in > $(STAGE)/DEBIAN/control
	dpkg-deb --root-owner-group --build $(STAGE) $(BUILD)
