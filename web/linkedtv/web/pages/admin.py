"""The admin's page: accounts, tokens and the interest table."""

from flask import Blueprint, render_template

from linkedtv.accounts.people import People
from linkedtv.web.api.interest import get_interest_table
from linkedtv.web.browser_session import page_for
from linkedtv.web.callers import ADMINS, current_engine

blueprint = Blueprint("admin", __name__)


@blueprint.get("/admin")
@page_for(*ADMINS)
def page() -> str:
    engine = current_engine()
    return render_template(
        "staff/admin.html",
        people=engine.feature(People).all(),
        tokens=engine.tokens.of_staff(),
        table=get_interest_table(engine),
    )
