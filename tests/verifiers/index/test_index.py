"""The index, against the real source of Odoo."""

import pytest
from lxml import etree

from teliti_verifiers.index import Index, locate


@pytest.fixture(scope="module")
def index():
    return Index()


@pytest.fixture(scope="module")
def sale(index):
    return index.scope(["sale"])


def test_addons_and_models_of_all_odoo(index):
    assert index.addons["crm"].application
    assert "sale" in index.addons["sale_stock"].depends
    order, composer = index.models["sale.order"], index.models["mail.compose.message"]
    assert (order.addon, order.description, order.transient, order.abstract) == ("sale", "Sales Order", False, False)
    assert composer.transient
    assert index.models["mail.thread"].abstract


def test_scope_holds_only_its_dependencies_in_load_order(index, sale):
    assert (sale.declared[0], sale.declared[-1]) == ("base", "sale")
    assert "stock.picking" not in sale.models
    assert "sale_order_ids" in sale.models["res.partner"].fields
    assert "sale_order_ids" not in index.scope([]).models["res.partner"].fields
    assert index.scope(["nothing"]).missing == {"nothing": ""}


@pytest.mark.parametrize(
    ("model", "name", "expected"),
    [
        ("sale.order", "partner_id", ("many2one", "Customer", "res.partner", True, "sale")),
        ("sale.order", "message_ids", ("one2many", "Messages", "mail.message", False, "mail")),
        ("sale.order", "create_uid", ("many2one", "Created by", "res.users", False, "base")),
        ("res.users", "country_id", ("many2one", "Country", "res.country", False, "base")),
        ("res.partner", "street2", ("char", "Street2", "", False, "base")),
        ("sale.order.line", "company_id", ("many2one", "Company", "res.company", False, "sale")),
        ("ir.rule", "global", ("boolean", "Global", "", False, "base")),
    ],
)
def test_fields_are_merged(sale, model, name, expected):
    field = sale.models[model].fields[name]
    assert (field.type, field.label, field.comodel, field.required, field.addon) == expected


def test_selections_follow_constants_additions_and_related_fields(sale):
    assert sale.models["sale.order.line"].fields["state"].selection["sale"] == "Sales Order"
    assert {"form", "activity"} <= sale.models["ir.ui.view"].fields["type"].selection.keys()
    assert sale.models["res.partner"].fields["lang"].selection is None


def test_default_view_and_its_combined_arch(index, sale):
    view = sale.views.default("res.partner", "form")
    assert view.id == "base.view_partner_form"
    assert sale.views.default("res.partner", "calendar") is None
    spec = etree.fromstring("<xpath expr=\"//page[@name='accounting']\"/>")
    assert locate(sale.views.arch(view.id), spec) is not None
    assert locate(index.scope([]).views.arch(view.id), spec) is None


def test_primary_child_has_the_extensions_of_its_parent(sale):
    arch = sale.views.arch(sale.views.default("product.product", "form").id)
    assert arch.xpath("//field[@name='taxes_id']")


def test_menus_access_and_ids(sale):
    assert sale.menus["sale.sale_order_menu"].parent == "sale.sale_menu_root"
    assert "base.group_system" in sale.menus["base.menu_administration"].groups
    assert any(row.group == "sales_team.group_sale_salesman" and row.create for row in sale.access("sale.order"))
    assert sale.xml_ids["base.group_user"] == "res.groups"
    assert sale.model_of("sale.model_res_partner") == "ir.model"
    assert sale.model_of("sale.nothing") is None
