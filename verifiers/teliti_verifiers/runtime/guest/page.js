// Runs in each page before Odoo's scripts. It collects the page's errors, and opens views as the user would.
(() => {
    const PATIENCE_MS = 60_000;
    const QUIET_MS = 250;
    const errors = [];
    let requests = 0;
    let lastChange = performance.now();

    function note(thrown) {
        // Owl wraps what a component throws. The last cause is the fault.
        let error = thrown;
        while (error instanceof Error && error.cause instanceof Error) {
            error = error.cause;
        }
        if (error?.data?.debug) {
            errors.push({ kind: error.data.name, text: error.data.message, stack: error.data.debug, server: true });
        } else if (error?.constructor?.name !== "ConnectionAbortedError") {
            errors.push({ kind: error?.name || "Error", text: String(error?.message ?? error), stack: error?.stack || "" });
        }
    }

    // Odoo passes over the same two: ResizeObserver's notice, and an image or script that does not load.
    addEventListener("error", (event) => {
        if (!event.message?.startsWith("ResizeObserver loop")) {
            const where = `${event.filename}:${event.lineno}:${event.colno}`;
            if (event.error instanceof SyntaxError) {
                event.error.stack += `\n    at ${where}`;
            }
            note(event.error ?? event.message);
        }
    });
    addEventListener("unhandledrejection", (event) => event.reason instanceof Event || note(event.reason));

    // Odoo's loader only logs a script that cannot be loaded, and carries on without it.
    const log = console.error;
    console.error = (...words) => {
        if (String(words[0]).startsWith("The following modules")) {
            errors.push({ kind: "ModuleLoader", text: words.join(" "), stack: "" });
        }
        log(...words);
    };

    function during(promise) {
        requests++;
        const end = () => (requests--, (lastChange = performance.now()));
        promise.then(end, end);
    }
    const { send } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.send = function (...body) {
        send.apply(this, body);
        during(new Promise((resolve) => this.addEventListener("loadend", resolve)));
    };
    const { fetch } = window;
    // The caller gets a promise of its own, so a failure that it does not handle is still reported.
    window.fetch = async (...request) => {
        const response = fetch(...request);
        during(response);
        return response;
    };

    /** Wait until `isThere()` and the requests have ended, or until an error. Returns the errors so far. */
    async function settle(isThere) {
        const started = (lastChange = performance.now());
        const isQuiet = () => !requests && performance.now() - lastChange > QUIET_MS;
        while (!(isQuiet() && (errors.length || isThere())) && performance.now() - started < PATIENCE_MS) {
            await new Promise((resolve) => setTimeout(resolve, 50));
            if (!errors.length && !isThere()) {
                lastChange = performance.now();
            }
        }
        await document.fonts.ready;
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        const dialog = document.querySelector(".o_error_dialog");
        if (!errors.length && dialog) {
            errors.push({ kind: "ErrorDialog", text: dialog.innerText, stack: "" });
        } else if (!errors.length && !isThere()) {
            errors.push({ kind: "Timeout", text: `nothing appeared in ${PATIENCE_MS / 1000} s`, stack: "" });
        }
        return errors.splice(0);
    }

    const services = () => odoo.__WOWL_DEBUG__.root.env.services;
    const surface = () => document.querySelector(".o_dialog") || document;
    const tabs = () => [...surface().querySelectorAll(".o_notebook_headers .nav-link")];

    window.teliti = {
        started: () => settle(() => window.odoo?.isReady),
        open({ action, kind, record, context, menu }) {
            let isOpen = false;
            const { action: actions, menu: menus } = services();
            const props = kind === "form" && record ? { resId: record } : {};
            actions
                .doAction(action, { viewType: kind, props, additionalContext: context, clearBreadcrumbs: true })
                .then(() => {
                    menus.getMenu(menu) && menus.setCurrentMenu(menu);
                    isOpen = true;
                });
            return settle(() => isOpen);
        },
        tabs: () => tabs().map((tab) => [tab.textContent.trim(), tab.classList.contains("active")]),
        openTab(position) {
            tabs()[position]?.click();
            return settle(() => true);
        },
        /** Whether the open tab has one of these fields. It is scrolled to. */
        tabShows(names) {
            const fields = [...surface().querySelectorAll(".o_notebook_content .o_field_widget")];
            const field = fields.find((each) => names.includes(each.getAttribute("name")));
            field?.scrollIntoView({ block: "nearest" });
            return Boolean(field);
        },
    };
})();
