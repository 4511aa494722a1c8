/** The shapes that the API answers with, as far as the site reads them. No browser loads this. */

/**
 * What every page is given.
 * @typedef {{ settings: Settings, session: import("./session.js").Session }} Site
 *
 * A piece of a live page, which `draw` brings up to date.
 * @typedef {{ element: HTMLElement, draw: () => void }} Part
 */

/**
 * @template Item
 * @typedef {{ items: Item[], next: string | null }} List
 */

/**
 * @typedef {object} Settings
 * @property {string} discoveryUrl
 * @property {string} clientId
 * @property {string | null} scopes
 * @property {string} audience
 * @property {string} liveUrl
 * @property {boolean} usesStripe
 * @property {boolean} requiresCard
 * @property {boolean} openListing
 * @property {string | null} turnstileSiteKey
 *
 * @typedef {object} Me
 * @property {string} userId
 * @property {string[]} roles
 * @property {string | null} name
 * @property {string | null} email
 * @property {string | null} phone
 * @property {import("../ui/contact.js").Address | null} address
 * @property {{ termsId: string, acceptedAt: string }[]} acceptedTerms
 * @property {string | null} termsToAccept
 * @property {boolean} taxExempt
 * @property {boolean} mail
 * @property {boolean} blocked
 *
 * @typedef {import("./owed.js").Premium} Premium
 * @typedef {import("./owed.js").Tax} Tax
 *
 * What auctions and sales have in common. Lists leave out `description` and `pictures`.
 * @typedef {object} Listing
 * @property {string} itemId
 * @property {string | null} title
 * @property {string | null} [description]
 * @property {string | null} [picture]
 * @property {string[]} [pictures]
 * @property {string} currency
 * @property {number} currencyDecimals
 * @property {Tax | null} tax
 * @property {string} startsAt
 * @property {string} endsAt
 * @property {string} serverTime
 *
 * @typedef {object} AuctionTerms
 * @property {"english" | "sealed-first-price" | "sealed-second-price" | "dutch"} format
 * @property {number} [floorPrice]
 * @property {number} [dropAmount]
 * @property {number} [dropSeconds]
 * @property {string | null} catalogueId
 * @property {string | null} lotNumber
 * @property {boolean} requiresApproval
 * @property {string | null} approvalCatalogueId
 * @property {string | null} category
 * @property {number | null} lowEstimate
 * @property {number | null} highEstimate
 * @property {string | null} [condition]
 * @property {{ at: string, text: string, was?: Record<string, string | null> }[]} [notices]
 * @property {number} startPrice
 * @property {number} softCloseSeconds
 * @property {Premium} premium
 * @property {number | null} [reserve] Only for its seller and staff.
 *
 * @typedef {Listing & AuctionTerms & import("../live.js").Frame} Auction
 *
 * @typedef {object} SaleOption
 * @property {string} optionId
 * @property {string | null} title
 * @property {number} price
 * @property {number} quantity
 * @property {number} available
 * @property {number} held
 * @property {number} sold
 * @property {number} waiting
 * @property {number[]} front
 * @property {number[]} waitingBySpan
 * @property {number} called
 * @property {string | null} calledUntil
 * @property {number} ready
 * @property {number} likely
 * @property {number | null} msPerPlace
 *
 * @typedef {{ optionId: string, title: string | null, quantity: number, price: number }} Item
 *
 * @typedef {object} SaleFrame
 * @property {string} saleId
 * @property {number} seq
 * @property {"SCHEDULED" | "OPEN" | "PAUSED" | "SOLD_OUT" | "ENDED"} status
 * @property {number} quantity
 * @property {number} available
 * @property {number} held
 * @property {number} sold
 * @property {number} joined
 * @property {number} waiting
 * @property {SaleOption[]} options
 * @property {number} span
 * @property {[unixMs: number, position: number][]} marks
 * @property {boolean} drawn
 * @property {number} perCustomerLimit
 * @property {number} claimSeconds
 * @property {number} holdSeconds
 * @property {"arrival" | "lottery"} order
 * @property {string} serverTime
 * @property {number} slotMs
 *
 * @typedef {object} SaleTerms
 * @property {number} price
 * @property {{ commitment: string, seed: string | null } | null} lottery
 *
 * @typedef {Listing & SaleTerms & SaleFrame} Sale
 *
 * @typedef {object} Ticket
 * @property {string} ticketId
 * @property {"WAITING" | "OFFERED" | "HOLDING" | "ORDERED" | "EXPIRED" | "SOLD_OUT"} status
 * @property {string | null} reason
 * @property {number | null} position
 * @property {Item[]} items
 * @property {number} quantity
 * @property {string} joinedAt
 * @property {string | null} expiresAt
 * @property {string | null} orderId
 *
 * @typedef {object} Catalogue
 * @property {string} catalogueId
 * @property {"DRAFT" | "PUBLISHED" | "WITHDRAWN"} status
 * @property {string} title
 * @property {string | null} description
 * @property {string} currency
 * @property {Premium} premium
 * @property {Tax | null} tax
 * @property {Premium | null} commission
 * @property {"per-lot" | "per-buyer"} invoicing
 * @property {{ first: number, further: number, collection: boolean } | null} delivery
 * @property {string | null} startsAt
 * @property {string} firstEndsAt
 * @property {string} lastEndsAt
 * @property {number} staggerSeconds
 * @property {boolean} requiresApproval
 * @property {number} lotCount
 * @property {boolean} busy
 * @property {Progress | null} progress
 * @property {string | null} sellerId
 *
 * @typedef {object} Progress
 * @property {"IMPORT" | "PUBLISH" | "RELIST" | "MOVE" | "WITHDRAW"} task
 * @property {number} done
 * @property {number} total
 * @property {{ lotNumber: string, reason: string }[]} skipped
 * @property {number} skippedCount
 *
 * @typedef {object} Order
 * @property {string} orderId
 * @property {string | null} invoiceId
 * @property {string | null} catalogueId
 * @property {string | null} lotNumber
 * @property {string} status
 * @property {string} [auctionId]
 * @property {string} [saleId]
 * @property {string} itemId
 * @property {string | null} title
 * @property {string | null} buyerId
 * @property {import("../ui/contact.js").Contact | null} [buyer]
 * @property {string} sellerId
 * @property {string} currency
 * @property {number | null} amount
 * @property {number} quantity
 * @property {Item[]} items
 * @property {number | null} hammerPrice
 * @property {number | null} premium
 * @property {number | null} tax
 * @property {Tax | null} taxRate
 * @property {string} createdAt
 * @property {string} deadline
 * @property {string | null} declineCode
 * @property {string | null} trouble
 * @property {string | null} troubleDetail
 * @property {string | null} checkoutUrl
 * @property {string | null} reference
 * @property {number} version
 */

export {};
