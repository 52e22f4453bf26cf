import { onWillDestroy } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { registry } from "@web/core/registry";
import { FormController } from "@web/views/form/form_controller";
import { formView } from "@web/views/form/form_view";
import { ListController } from "@web/views/list/list_controller";
import { listView } from "@web/views/list/list_view";
import { isUnfinished, POLL_MS, UploadButton } from "./upload_button";

/** Reloads a view while its documents are being read, unless that would undo what the user is doing. */
function useProgress(model, isDue) {
    const timer = browser.setInterval(async () => (await isDue(model.root)) && model.root.load(), POLL_MS);
    onWillDestroy(() => browser.clearInterval(timer));
}

class DocumentList extends ListController {
    static components = { ...ListController.components, UploadButton };

    setup() {
        super.setup();
        useProgress(this.model, (list) => !list?.selection.length && list?.records.some((r) => isUnfinished(r.data.state)));
    }
}

class DocumentForm extends FormController {
    setup() {
        super.setup();
        useProgress(this.model, async (record) => isUnfinished(record?.data.state) && !(await record.isDirty()));
    }
}

registry
    .category("views")
    .add("teliti_documents", { ...listView, Controller: DocumentList, buttonTemplate: "teliti.DocumentButtons" })
    .add("teliti_document", { ...formView, Controller: DocumentForm });
