"""What sales, payments and refunds add to the running totals. See `lottery.ledger.totals`."""

# What an order has received, and neither spent nor had back. Its owner is the order's buyer.
CREDIT = "credit"

# The rest are the figures of `tickets.cash.due.Due`. Their owner is the seller, or 0 for the bar,
# and they start again at each of that seller's cash-ups, whether or not it is later undone.
_SINCE = """(
    SELECT coalesce(max(through), 0) FROM tickets_cashup cash_up
    WHERE cash_up.lottery_id = {lottery} AND coalesce(cash_up.seller_id, 0) = {seller}
        AND through < posting_id
)"""

OF_SALES = f"""
    SELECT lottery_id, name, coalesce(sale.seller_id, 0),
        {_SINCE.format(lottery="sale.lottery_id", seller="coalesce(sale.seller_id, 0)")}, amount
    FROM {{rows}} sale, unnest(CASE
        WHEN paid_by = 'card' AND status = 'sold' THEN ARRAY['card']
        WHEN paid_by = 'cash' AND channel <> 'online' THEN
            ARRAY[CASE channel WHEN 'till' THEN 'till' ELSE 'paper' END]
            || CASE status WHEN 'void' THEN ARRAY['voids'] END
    END) name
    WHERE sale.seller_id IS NOT NULL OR channel = 'roll'
    UNION ALL
    SELECT lottery_id, '{CREDIT}', buyer_id, 0, -amount FROM {{rows}} sale
    WHERE channel = 'online' AND status = 'sold' AND buyer_id IS NOT NULL
"""

OF_PAYMENTS = f"""
    SELECT lottery_id, 'orders', user_id,
        {_SINCE.format(lottery="bought.lottery_id", seller="user_id")}, payment.amount
    FROM {{rows}} payment JOIN tickets_order bought ON bought.id = order_id
    WHERE paid_by = 'cash' AND user_id IS NOT NULL
    UNION ALL
    SELECT lottery_id, '{CREDIT}', buyer_id, 0, payment.amount
    FROM {{rows}} payment JOIN tickets_order bought ON bought.id = order_id
"""

OF_REFUNDS = f"""
    SELECT lottery_id, '{CREDIT}', buyer_id, 0, -refund.amount
    FROM {{rows}} refund JOIN tickets_order bought ON bought.id = order_id
"""
