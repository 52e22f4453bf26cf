"""What makes a new database the books of an Indonesian company. These run in Odoo's process, given its `env`."""

from typing import Any

TIME_ZONE = "Asia/Jakarta"
# What the login page and the web client load: (name, is a style sheet).
BUNDLES = (
    ("web.assets_frontend", True),
    ("web.assets_frontend_minimal", False),
    ("web.assets_frontend_lazy", False),
    ("web.assets_web", True),
    ("web.assets_web", False),
    ("web.assets_web_print", True),
)


def open_the_books(env: Any) -> None:
    """The country comes first, because it picks the chart, and then the language, which names the accounts."""
    env.ref("base.main_company").write({"country_id": env.ref("base.id").id, "currency_id": env.ref("base.IDR").id})
    env["ir.default"].set("res.partner", "tz", TIME_ZONE)
    env["res.partner"].with_context(active_test=False).search([]).tz = TIME_ZONE
    env["base.language.install"].create({"lang_ids": env.ref("base.lang_id").ids}).lang_install()
    env["ir.module.module"].search([("name", "=", "l10n_id")]).button_immediate_install()

    company = env.ref("base.main_company")
    if company.chart_template != "id":
        env["account.chart.template"].try_loading("id", company, install_demo=False)
    groups = env.ref("account.group_account_manager") | env.ref("account.group_account_user")
    env.ref("base.user_admin").group_ids |= groups
    _stay_local(env)


def build_the_web_assets(env: Any) -> None:
    """Odoo would build them for the first visitor, who would wait half a minute."""
    for name, css in BUNDLES:
        bundle = env["ir.qweb"]._get_asset_bundle(name, css=css, js=not css)
        bundle.css() if css else bundle.js()


def _stay_local(env: Any) -> None:
    """Unasked, Odoo reports a database to its publisher each week, and looks the company up at the first login."""
    env.ref("mail.ir_cron_module_update_notification").active = False
    if "iap_enrich_auto_done" in env["res.company"]._fields:
        env.ref("base.main_company").iap_enrich_auto_done = True
