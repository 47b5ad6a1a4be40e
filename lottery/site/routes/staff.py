"""Addresses that begin /staff/<slug:slug>/."""

from django.urls import URLPattern, URLResolver, include, path, re_path

import draws.console.pages
import draws.console.trouble
import draws.corrections.pages
import draws.deck.pages
import draws.prizes.pages
import draws.rules.must_go
import draws.rules.pages
import lottery.branding.pages
import lottery.people.pages.volunteers
import office.accounts.pages
import office.audit.pages
import office.bank.pages
import office.history.pages
import office.home.pages
import office.lotteries.pages
import office.practice.pages
import office.recovery.pages
import office.reports.pages
import office.trends.pages
import office.workspace.money_pages
import office.workspace.pages
import office.workspace.table_pages
import public_site.cause.pages
import public_site.page.sharing
import tickets.cards.staff_pages
import tickets.cash_up.pages
import tickets.links.pages
import tickets.members.pages
import tickets.orders.staff_pages
import tickets.printing.pages
import tickets.renewals.pages
import tickets.rolls.count_pages
import tickets.rolls.pages
import tickets.till.pages
import tickets.till.sale_pages

urlpatterns: list[URLPattern | URLResolver] = [
    path("", office.home.pages.overview, name="lottery"),
    path("all-settings/", office.home.pages.all_settings, name="all-settings"),
    path("books/", office.workspace.pages.overview, name="books"),
    path("books/audit/", office.audit.pages.audit, name="audit"),
    path("books/bank/", office.bank.pages.bank, name="bank"),
    path("books/bank/account/", office.bank.pages.account, name="bank-account"),
    path("books/bank/match/", office.bank.pages.by_hand, name="bank-by-hand"),
    path("books/bank/matches/<int:match_id>/", office.bank.pages.one_match, name="bank-match"),
    path(
        "books/bank/reconciliation/", office.bank.pages.reconciliation, name="bank-reconciliation"
    ),
    path("books/bank/start/", office.bank.pages.start, name="bank-start"),
    path(
        "books/bank/statements/<int:statement_id>/undo/",
        office.bank.pages.undo_statement,
        name="bank-undo-statement",
    ),
    path("books/bank/upload/", office.bank.pages.upload, name="bank-upload"),
    re_path(
        r"^books/export\.(?P<extension>zip|xlsx)$",
        office.workspace.table_pages.everything,
        name="full-export",
    ),
    path("books/licence/", office.reports.pages.licence, name="licence"),
    path("books/money/", office.workspace.money_pages.money, name="money"),
    path(
        "books/money/entries/<int:entry_id>/", office.workspace.money_pages.one_entry, name="entry"
    ),
    path("books/money/new/<slug:kind>/", office.workspace.money_pages.new_entry, name="new-entry"),
    path(
        "books/money/reconcile/", office.workspace.money_pages.keep_reconciliation, name="reconcile"
    ),
    path("books/money/months/", office.accounts.pages.accounts, name="accounts"),
    re_path(
        r"^books/money/months/codes/(?P<program>quickbooks|xero)/$",
        office.accounts.pages.account_codes,
        name="account-codes",
    ),
    path("books/money/months/open/", office.accounts.pages.open_month, name="open-month"),
    path(
        "books/money/months/<int:number>/", office.accounts.pages.closed_month, name="closed-month"
    ),
    path(
        "books/money/months/<int:number>/",
        include(
            [
                re_path(
                    r"^(?P<program>quickbooks|xero)\.csv$",
                    office.accounts.pages.journal,
                    name="month-journal",
                )
            ]
        ),
    ),
    path("books/reports/", office.reports.pages.reports, name="reports"),
    path("books/reports/draft/", office.reports.pages.draft, name="draft-report"),
    re_path(
        r"^books/reports/draft\.(?P<extension>pdf|xlsx)$",
        office.reports.pages.draft_file,
        name="draft-report-file",
    ),
    path("books/reports/<int:number>/", office.reports.pages.filed, name="report"),
    path(
        "books/reports/<int:number>/",
        include(
            [
                re_path(
                    r"^report\.(?P<extension>pdf|xlsx)$",
                    office.reports.pages.filed_file,
                    name="report-file",
                )
            ]
        ),
    ),
    path("books/tables/", office.workspace.table_pages.tables, name="books-tables"),
    re_path(
        r"^books/tables/(?P<name>[a-z-]+)\.(?P<extension>csv|xlsx)$",
        office.workspace.table_pages.one_table_file,
        name="table-file",
    ),
    path("books/tables/<slug:name>/", office.workspace.table_pages.one_table, name="books-table"),
    path("books/trends/", office.trends.pages.trends, name="trends"),
    path("books/trends/board.pdf", office.trends.pages.board, name="board-summary"),
    path("books/trends/outlets/", office.trends.pages.outlets, name="outlets"),
    path("books/weeks/<int:number>/", office.workspace.pages.week, name="books-week"),
    path("cancel/", draws.console.trouble.cancel, name="cancel"),
    path("card-payments/", tickets.cards.staff_pages.payments, name="card-payments"),
    path(
        "card-payments/go-on/<int:number>/",
        tickets.cards.staff_pages.go_on,
        name="go-on-without-stripe",
    ),
    path("card-payments/payouts/", tickets.cards.staff_pages.payout, name="card-payout"),
    path(
        "card-payments/payouts/<int:cardentry_id>/undo/",
        tickets.cards.staff_pages.undo_payout,
        name="undo-card-payout",
    ),
    path("cash-ups/<int:cash_up_id>/", tickets.cash_up.pages.cash_up, name="cash-up"),
    path(
        "cash-ups/<int:cash_up_id>/correct/", tickets.cash_up.pages.correct, name="correct-cash-up"
    ),
    path("cash-ups/<int:cash_up_id>/unsign/", tickets.cash_up.pages.unsign, name="unsign"),
    path("cash/", tickets.cash_up.pages.cash, name="cash"),
    path("cash/bar/", tickets.cash_up.pages.count, name="count-cash"),
    path("cash/sellers/<int:user_id>/", tickets.cash_up.pages.count, name="count-cash"),
    path("catch-up/", office.recovery.pages.catch_up, name="catch-up"),
    path("catch-up/sales/<int:sale_id>/undo/", office.recovery.pages.undo, name="undo-missed"),
    path("cause/", public_site.cause.pages.cause, name="cause"),
    path("copy/", office.lotteries.pages.copy, name="copy-lottery"),
    path("corrections/", draws.corrections.pages.weeks, name="corrections"),
    path("corrections/<int:number>/", draws.corrections.pages.one_week, name="correct-week"),
    path(
        "corrections/<int:number>/cards/<int:attempt>/",
        draws.corrections.pages.card,
        name="correct-card",
    ),
    path(
        "corrections/<int:number>/claims/<int:attempt>/",
        draws.corrections.pages.claim,
        name="correct-claim",
    ),
    path("corrections/<int:number>/day/", draws.corrections.pages.day, name="correct-day"),
    path("corrections/<int:number>/sales/", draws.corrections.pages.sale, name="correct-missed"),
    path(
        "corrections/<int:number>/sales/<int:sale_id>/",
        draws.corrections.pages.sale,
        name="correct-sale",
    ),
    path("corrections/<int:number>/sum/", draws.corrections.pages.imported_sum, name="correct-sum"),
    path(
        "corrections/<int:number>/tickets/<int:attempt>/",
        draws.corrections.pages.ticket,
        name="correct-ticket",
    ),
    path("counts/<int:tally_id>/undo/", tickets.rolls.count_pages.undo, name="undo-count"),
    path("deposits/", tickets.cash_up.pages.deposits, name="deposits"),
    path("deposits/<int:deposit_id>/undo/", tickets.cash_up.pages.unbank, name="undo-deposit"),
    path("envelopes/", draws.deck.pages.deck, name="deck"),
    path("forecast/", draws.rules.pages.forecast, name="forecast"),
    path("import/", office.history.pages.import_history, name="import-history"),
    path("issues/<int:issue_id>/take-back/", tickets.rolls.count_pages.back, name="take-back"),
    path("links/", tickets.links.pages.links, name="named-links"),
    path("links/<int:namedlink_id>/", tickets.links.pages.one_link, name="named-link"),
    path("logo/", lottery.branding.pages.lottery_branding, name="lottery-branding"),
    path("next-game/", office.lotteries.pages.next_game, name="next-game"),
    path("night/", draws.console.pages.night, name="night"),
    path("order-settings/", tickets.orders.staff_pages.terms, name="order-settings"),
    path("orders/", tickets.orders.staff_pages.queue, name="orders"),
    path("orders/<slug:reference>/", tickets.orders.staff_pages.one_order, name="one-order"),
    path(
        "orders/<slug:reference>/pay-another/",
        tickets.orders.staff_pages.pay_another,
        name="pay-another-order",
    ),
    path("orders/<slug:reference>/refund/", tickets.orders.staff_pages.refund, name="refund-order"),
    path(
        "orders/<slug:reference>/take-back/",
        tickets.orders.staff_pages.take_back,
        name="take-back-payment",
    ),
    path("paper-fallback/", office.recovery.pages.paper_fallback, name="paper-fallback"),
    path(
        "payouts/<int:payout_id>/reverse/", draws.prizes.pages.reverse_payout, name="reverse-payout"
    ),
    path("poster/", public_site.page.sharing.poster, name="poster"),
    path("practice/", office.practice.pages.practice, name="practice"),
    path("printing/", tickets.printing.pages.printing, name="printing"),
    path("printing/sample.pdf", tickets.printing.pages.trial, name="sample-ticket"),
    path("prizes/", draws.prizes.pages.prizes, name="prizes"),
    path("prizes/<int:prize_id>/", draws.prizes.pages.prize, name="prize"),
    path("prizes/<int:prize_id>/mark/", draws.prizes.pages.mark, name="prize-mark"),
    path("prizes/<int:prize_id>/receipt/", draws.prizes.pages.receipt, name="prize-receipt"),
    path("prizes/<int:prize_id>/recover/", draws.prizes.pages.recover, name="prize-recover"),
    path("prizes/<int:prize_id>/split/", draws.prizes.pages.split, name="prize-split"),
    path("prizes/<int:prize_id>/write-off/", draws.prizes.pages.write_off, name="prize-write-off"),
    path("refunds/", tickets.orders.staff_pages.refunds, name="refunds"),
    path(
        "refunds/<int:refund_id>/undo/",
        tickets.orders.staff_pages.mistaken_refund,
        name="undo-refund",
    ),
    path("refunds/sales/<int:sale_id>/", tickets.orders.staff_pages.refund, name="refund-sale"),
    path("resume/", draws.console.trouble.resume, name="resume"),
    path("rolls/", tickets.rolls.pages.rolls, name="rolls"),
    path("rolls/new/", tickets.rolls.pages.register, name="register-roll"),
    path("rolls/<int:roll_id>/", tickets.rolls.pages.roll, name="roll"),
    path("rolls/<int:roll_id>/issue/", tickets.rolls.pages.issue, name="issue-range"),
    path("rolls/<int:roll_id>/void/", tickets.rolls.pages.void, name="void-range"),
    path("rolls/<int:roll_id>/write-off/", tickets.rolls.pages.lose, name="write-off"),
    path("rules/", draws.rules.pages.edit_rules, name="edit-rules"),
    path("rules/must-go/", draws.rules.must_go.must_go, name="must-go"),
    path("rules/<int:number>/withdraw/", draws.rules.pages.withdraw, name="withdraw-amendment"),
    path("sales/", tickets.till.sale_pages.sales, name="sales"),
    path("sales/<int:sale_id>/", tickets.till.sale_pages.sale, name="sale"),
    path("sales/<int:sale_id>/paid-by/", tickets.till.sale_pages.paid_by, name="sale-paid-by"),
    path("sales/<int:sale_id>/refunded/", tickets.till.sale_pages.refunded, name="sale-refunded"),
    path("sales/<int:sale_id>/ticket.pdf", tickets.printing.pages.ticket, name="sale-ticket"),
    path("settings/", office.lotteries.pages.lottery_settings, name="settings"),
    path("share/", public_site.page.sharing.share, name="share"),
    path("suspend/", draws.console.trouble.suspend, name="suspend"),
    path("till/", tickets.till.pages.till, name="till"),
    path("till/members/", tickets.members.pages.look_up, name="till-members"),
    path("volunteers/", lottery.people.pages.volunteers.volunteers, name="volunteers"),
    path("weekly/", tickets.renewals.pages.weekly_entries, name="weekly-entries"),
    path("volunteers/live/", lottery.people.pages.volunteers.live, name="volunteers-live"),
    path("week-entry/", tickets.rolls.count_pages.week_entry, name="week-entry"),
    path("weeks/<int:number>/by-hand/", draws.console.trouble.by_hand, name="depart"),
    path("weeks/<int:number>/paper-night/", draws.console.trouble.paper_night, name="paper-night"),
    path("weeks/<int:number>/postpone/", draws.console.trouble.postpone, name="postpone"),
    path("weeks/<int:number>/skip/", draws.console.trouble.skip, name="skip"),
    path("weeks/<int:number>/slips/", tickets.till.pages.slips, name="slips"),
    path("weeks/<int:number>/stubs.pdf", tickets.printing.pages.stubs, name="stubs"),
    path("weeks/<int:number>/unseal/", draws.console.trouble.unseal, name="unseal"),
]
