import { onWillStart } from "@odoo/owl";
import { user } from "@web/core/user";
import { patch } from "@web/core/utils/patch";
import { FormController } from "@web/views/form/form_controller";
import { Launcher, MODELS } from "./launcher";

// The control panel is the one place that all these forms have, and that a phone does not fold into a menu.
patch(FormController.prototype, {
    setup() {
        super.setup(...arguments);
        if (MODELS.includes(this.props.resModel) && !this.env.inDialog) {
            onWillStart(async () => {
                this.TelitiLauncher = (await user.hasGroup("account.group_account_invoice")) && Launcher;
            });
        }
    },
});
