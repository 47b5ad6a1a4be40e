"""Addresses that begin /api/v1/lotteries/<slug:slug>/."""

from django.urls import URLPattern, URLResolver, include, path, re_path

import draws.corrections.api
import draws.deck.api
import draws.night.api
import draws.prizes.api
import draws.results.api
import draws.rules.api
import draws.schedule.api
import draws.timestamps.api
import lottery.branding.api
import lottery.people.api.invitations
import office.accounts.api
import office.audit.api
import office.bank.api
import office.books.api
import office.history.api
import office.lotteries.api
import office.practice.api
import office.recovery.api
import office.reports.api
import office.trends.api
import office.workspace.table_api
import public_site.cause.api
import public_site.check.api
import public_site.mail.api
import public_site.mine.api
import tickets.cards.api
import tickets.cash_up.api
import tickets.exclusions.api
import tickets.links.api
import tickets.orders.api
import tickets.printing.api
import tickets.renewals.api
import tickets.rolls.api
import tickets.till.api
import tickets.till.entries
import tickets.till.sale_api
from draws.routes import under

urlpatterns: list[URLPattern | URLResolver] = [
    path("", draws.results.api.OneLottery.as_view()),
    *under("", draws.schedule.api.LOTTERY_STEPS),
    re_path(r"^account-codes/(?P<program>quickbooks|xero)/$", office.accounts.api.Codes.as_view()),
    path("again/<slug:secret>/", public_site.mine.api.SameAgain.as_view()),
    path("amendments/", draws.rules.api.Amendments.as_view()),
    path("amendments/<int:number>/withdraw/", draws.rules.api.Withdrawal.as_view()),
    path("audit/", office.audit.api.LatestAudit.as_view()),
    path("audit/now/", office.audit.api.FreshAudit.as_view()),
    path("bank/", office.bank.api.Desk.as_view()),
    path("bank/account/", office.bank.api.Account.as_view()),
    path("bank/lines/<int:line_id>/order/", office.bank.api.LineToOrder.as_view()),
    path("bank/matches/", office.bank.api.Matches.as_view()),
    path("bank/matches/<int:match_id>/undo/", office.bank.api.UndoMatch.as_view()),
    path("bank/reconciliation/", office.bank.api.Reconciliation.as_view()),
    path("bank/start/", office.bank.api.Start.as_view()),
    path("bank/statements/", office.bank.api.Statements.as_view()),
    path("bank/statements/<int:statement_id>/undo/", office.bank.api.UndoStatement.as_view()),
    path("bank/transfers/", office.bank.api.Transfers.as_view()),
    path("books/", draws.results.api.Books.as_view()),
    path("books/jackpot/", office.books.api.Jackpot.as_view()),
    path("card-payments/", tickets.cards.api.Summary.as_view()),
    path("card-payments/payouts/", tickets.cards.api.Payouts.as_view()),
    path("card-payments/payouts/<int:cardentry_id>/undo/", tickets.cards.api.UndoPayout.as_view()),
    path("card-payments/strays/<int:lead_id>/", tickets.cards.api.Stray.as_view()),
    path("cash-ups/", tickets.cash_up.api.CashUps.as_view()),
    path("cash-ups/<int:cash_up_id>/sign/", tickets.cash_up.api.SignOff.as_view()),
    path("cash-ups/<int:cash_up_id>/undo/", tickets.cash_up.api.UndoCashUp.as_view()),
    path("cash-ups/<int:cash_up_id>/correct/", tickets.cash_up.api.CorrectCashUp.as_view()),
    path("cash-ups/<int:cash_up_id>/unsign/", tickets.cash_up.api.WithdrawSignOff.as_view()),
    path("cash/", tickets.cash_up.api.Cash.as_view()),
    path("catch-up/", office.recovery.api.CatchUp.as_view()),
    path("catch-up/draws/", office.recovery.api.MissedDraw.as_view()),
    path("catch-up/reopen/", office.recovery.api.Reopen.as_view()),
    path("catch-up/sales/", office.recovery.api.MissedSales.as_view()),
    path("catch-up/sales/<int:sale_id>/undo/", office.recovery.api.UndoMissedSales.as_view()),
    path("cause/", public_site.cause.api.CauseApi.as_view()),
    path("check/", public_site.check.api.Check.as_view()),
    path("copy/", office.lotteries.api.Copy.as_view()),
    path("counts/<int:tally_id>/undo/", tickets.rolls.api.UndoTally.as_view()),
    path("deck/", draws.deck.api.Custody.as_view()),
    path("deposits/", tickets.cash_up.api.Deposits.as_view()),
    path("deposits/<int:deposit_id>/undo/", tickets.cash_up.api.UndoDeposit.as_view()),
    path("enter/", tickets.till.entries.Enter.as_view()),
    path("entries/", office.books.api.Entries.as_view()),
    path("entries/<int:entry_id>/reverse/", office.books.api.Reversal.as_view()),
    re_path(r"^export\.(?P<extension>zip|xlsx)$", office.workspace.table_api.FullExport.as_view()),
    path("forecast/", draws.rules.api.Forecast.as_view()),
    path("free-entries/", tickets.till.entries.FreeEntries.as_view()),
    path("history/", office.history.api.History.as_view()),
    path("history/position/", office.history.api.Position.as_view()),
    path("issues/<int:issue_id>/take-back/", tickets.rolls.api.TakeBack.as_view()),
    path("licence/", office.reports.api.LicenceApi.as_view()),
    path("links/", tickets.links.api.Links.as_view()),
    path("links/<int:namedlink_id>/", tickets.links.api.OneLink.as_view()),
    path("live/", draws.results.api.Live.as_view(), name="live"),
    path("logo/", lottery.branding.api.LotteryLogoApi.as_view()),
    path("mine/", public_site.mine.api.AskForLink.as_view()),
    path("mine/<str:secret>/", public_site.mine.api.MyTickets.as_view()),
    path("months/", office.accounts.api.Months.as_view()),
    path("months/open/", office.accounts.api.OpenMonth.as_view()),
    path(
        "months/<int:number>/",
        include(
            [
                re_path(
                    r"^(?P<program>quickbooks|xero)\.csv$",
                    office.accounts.api.JournalFile.as_view(),
                )
            ]
        ),
    ),
    path("next-game/", office.lotteries.api.NextGame.as_view()),
    path("notices/", draws.results.api.Notices.as_view()),
    path("order-settings/", tickets.orders.api.Terms.as_view()),
    path("orders/", tickets.orders.api.Orders.as_view()),
    path("orders/<slug:reference>/", tickets.orders.api.OneOrder.as_view()),
    path("orders/<slug:reference>/cancel/", tickets.orders.api.Cancel.as_view()),
    path("orders/<slug:reference>/checkout/", tickets.cards.api.Checkout.as_view()),
    path("orders/<slug:reference>/confirm/", tickets.orders.api.Confirm.as_view()),
    path("orders/<slug:reference>/move/", tickets.orders.api.Move.as_view()),
    path("orders/<slug:reference>/pay-another/", tickets.orders.api.PayAnother.as_view()),
    path("orders/<slug:reference>/refund-again/", tickets.cards.api.RefundAgain.as_view()),
    path("orders/<slug:reference>/reinstate/", tickets.orders.api.Reinstate.as_view()),
    path("orders/<slug:reference>/resend/", tickets.orders.api.Resend.as_view()),
    path("orders/<slug:reference>/take-back/", tickets.orders.api.TakeBack.as_view()),
    path("outlets/", office.trends.api.Outlets.as_view()),
    path("practice/", office.practice.api.Practice.as_view()),
    path("practice/put-away/", office.practice.api.PutAway.as_view()),
    path("prizes/", draws.prizes.api.Prizes.as_view()),
    *under("prizes/<int:prize_id>", draws.prizes.api.ACTIONS),
    path("proof.json", draws.results.api.Proof.as_view(), name="proof"),
    path("reconciliation/", office.books.api.Reconcile.as_view()),
    path("refunds/", tickets.orders.api.Refunds.as_view()),
    path("refunds/<int:refund_id>/undo/", tickets.orders.api.UndoRefund.as_view()),
    path("reminders/", office.reports.api.Reminders.as_view()),
    path("reports/", office.reports.api.Reports.as_view()),
    path("reports/draft/", office.reports.api.Draft.as_view()),
    re_path(r"^reports/draft\.(?P<extension>pdf|xlsx)$", office.reports.api.DraftFile.as_view()),
    path("reports/<int:number>/", office.reports.api.Filed.as_view()),
    path(
        "reports/<int:number>/",
        include(
            [re_path(r"^report\.(?P<extension>pdf|xlsx)$", office.reports.api.FiledFile.as_view())]
        ),
    ),
    path("rolls/", tickets.rolls.api.Rolls.as_view()),
    path("rolls/<int:roll_id>/", tickets.rolls.api.OneRoll.as_view()),
    path("rolls/<int:roll_id>/issues/", tickets.rolls.api.Issues.as_view()),
    path("rolls/<int:roll_id>/on-sale/", tickets.rolls.api.OnSale.as_view()),
    path("rolls/<int:roll_id>/remove/", tickets.rolls.api.Remove.as_view()),
    path("rolls/<int:roll_id>/void/", tickets.rolls.api.VoidRange.as_view()),
    path("rolls/<int:roll_id>/write-offs/", tickets.rolls.api.WriteOffs.as_view()),
    path("rules/", draws.rules.api.HouseRulesApi.as_view()),
    path("sales/", tickets.till.sale_api.Sales.as_view()),
    path("sales/<int:sale_id>/", tickets.till.sale_api.OneSale.as_view()),
    path("sales/<int:sale_id>/flag/", tickets.till.api.FlagSale.as_view()),
    path("sales/<int:sale_id>/keep/", tickets.till.api.KeepSale.as_view()),
    path("sales/<int:sale_id>/paid-by/", tickets.till.sale_api.ChangePayment.as_view()),
    path("sales/<int:sale_id>/refunded/", tickets.till.sale_api.ChangeRefund.as_view()),
    path("sales/<int:sale_id>/resend/", tickets.till.api.ResendSale.as_view()),
    path("sales/<int:sale_id>/ticket.pdf", tickets.printing.api.TicketPdf.as_view()),
    path("sales/<int:sale_id>/void/", tickets.till.sale_api.Void.as_view()),
    path("self-exclusion/", tickets.exclusions.api.ExcludeSelf.as_view()),
    path("settings/", office.lotteries.api.Settings.as_view()),
    path("subscriptions/", public_site.mail.api.Subscribe.as_view()),
    path("tables/", office.workspace.table_api.Tables.as_view()),
    re_path(
        r"^tables/(?P<name>[a-z-]+)\.(?P<extension>csv|xlsx)$",
        office.workspace.table_api.TableFile.as_view(),
    ),
    path("tables/<slug:name>/", office.workspace.table_api.TableRows.as_view()),
    path("till-pass/", lottery.people.api.invitations.TillPassApi.as_view()),
    path("till-pass/withdraw/", lottery.people.api.invitations.WithdrawTillPassApi.as_view()),
    path("timestamps.json", draws.timestamps.api.Timestamps.as_view(), name="timestamps"),
    path("trends/", office.trends.api.Trends.as_view()),
    path("trends/board.pdf", office.trends.api.BoardFile.as_view()),
    path("weekly-entries/", tickets.renewals.api.Entries.as_view()),
    path("weekly-entries/<int:renewal_id>/", tickets.renewals.api.Halt.as_view()),
    path("weekly-settings/", tickets.renewals.api.Offering.as_view()),
    path("weekly/<slug:token>/", tickets.renewals.api.OwnEntry.as_view()),
    *under("weeks/<int:number>", draws.corrections.api.CORRECTIONS),
    *under("weeks/<int:number>", draws.night.api.STEPS),
    path("weeks/<int:number>/", draws.results.api.OneWeek.as_view()),
    *under("weeks/<int:number>", draws.schedule.api.WEEK_STEPS),
    path("weeks/<int:number>/go-on-without-stripe/", tickets.cards.api.GoOn.as_view()),
    path("weeks/<int:number>/paper-sales/", tickets.rolls.api.WeekEntry.as_view()),
    path("weeks/<int:number>/slips/", tickets.till.api.Slips.as_view()),
    path("weeks/<int:number>/stubs.pdf", tickets.printing.api.StubsPdf.as_view()),
    path("write-offs/<int:write_off_id>/undo/", tickets.rolls.api.Restore.as_view()),
]
