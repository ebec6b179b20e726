// The words by which an action is known, in an address or in a link's label.
// They are in lower case, without accents, and a phrase is written as one word.
const setOf = (...lines: string[]): ReadonlySet<string> => new Set(lines.join(' ').split(' '));

/** Names that mean an action wherever they stand: nobody calls a section or a script by one for another reason. */
export const COMMANDS = setOf(
  'logout logoff signout signoff dologout mylogout unsubscribe unsub addtocart add2cart addcart cartadd addtobasket addbasket',
  'addtobag buynow addtowishlist addwishlist addtocompare addtofavorites addtofavourites removefromcart emptycart',
  'clearcart removefrombasket markread markallread markasread upvote downvote voteup votedown',
  'abmelden ausloggen abbestellen indenwarenkorb deconnexion deconnecter sedeconnecter desabonner desinscription',
  'ajouteraupanier ajoutpanier cerrarsesion desconectar darsedebaja agregaralcarrito anadiralcarrito disconnetti',
  'aggiungialcarrello disiscriviti deslogar adicionaraocarrinho uitloggen afmelden wyloguj dokoszyka odhlasit',
  'loggaut logud loggut kijelentkezes vyhod vykhod vyjti vyyti выход выйти',
);

/** Verbs that destroy something. Only manuals name a page by one. */
export const ERASING = setOf(
  'delete remove destroy erase loeschen loschen entfernen supprimer effacer eliminar borrar elimina cancella rimuovi',
  'excluir apagar deletar verwijder verwijderen usun skasuj smazat radera poista udalit удалить',
);

/** Verbs that change something, but that are also the titles of articles and sections. */
export const VERBS = setOf(
  ...ERASING,
  'del purge trash vote unvote unlike unfollow unwatch unban approve unapprove reject revert undelete unpublish',
  'deactivate toggle abstimmen hinzufuegen hinzufugen suppr retirer ajouter quitar votar agregar anadir salir',
  'vota aggiungi esci remover adicionar sair toevoegen stemmen glosuj dodaj slet slett udalenie golosovat dobavit',
  'добавить голосовать',
);

/** Verbs that are ordinary words as well, and mean an action only where the address shows that something is acted on. */
export const WEAK_VERBS = setOf(
  'add edit change update save create cancel clear empty reset restore rollback move rename lock unlock ban block flag rate',
  'like follow subscribe buy confirm activate enable disable publish hide accept decline submit send reply',
  'bearbeiten kaufen bestellen speichern modifier editer voter acheter commander editar comprar guardar modifica acquista',
  'bewerken wijzigen kopen edytuj kup kupit zakazat redaktirovat купить',
);

/** Actions, and forms for them, when a parameter such as `action` names them. */
export const OPERATIONS = setOf(
  'out login signin signup logon reg register checkout upload insert drop kill mark set unset watch quote newtopic',
  'newreply newthread posting resendpwd sendpassword lostpassword resetpassword admin install uninstall import sync',
  'protect unprotect favorite favourite bookmark thanks recover draft join leave pay purchase notify',
  'rm rem dele wipe truncate flush close reopen sticky unsticky pin unpin merge suspend mute unmute unblock restart shutdown',
  'anmelden einloggen registrieren connexion inscription entrar registrar registrarse accedi registrati inloggen',
  'aanmelden zaloguj rejestracja vhod vojti registraciya',
);

/** Verbs that also name things or ways to look at them: a watch, a door lock, a country's flag, homes to buy. */
export const NAMING = setOf(
  'watch lock order buy purchase flag rate block move update change set mark draft quote favorite favourite bookmark',
  'close pin rem register import thanks voter kaufen acheter comprar acquista kopen kup kupit купить',
);

/** Short for deletion. As a parameter's whole value they mean it only beside something to act on. */
export const ERASING_SHORT = setOf('del rm rem dele kill wipe purge suppr');

/** What may follow a verb of deletion in an ordinary word: deleted, remover, destroyers, eraserhead, supprimer. */
export const WORD_ENDINGS =
  /^(?:[dsrn]|ed|ing|e?rs?|r(?:head|ia|a)\w*|rious|l|ls|ble|t(?:ion|e|o|a|i)\w*|d[oa]s?|ndo|zion[ei]|cion(?:es)?|c[ao]\w*)$/;

export const CARTS = setOf(
  'cart basket bag wishlist compare warenkorb panier carrito carrinho carrello winkelwagen winkelmand koszyk korzina',
);

/** What a verb acts on, in names such as delete_post.php and /cart/add. */
export const OBJECTS = setOf(
  ...CARTS,
  'favorite favorites favourite favourites item items product post comment user',
  'account entry record topic thread message msg file image photo page article order member friend link row id all',
  'artikel eintrag beitrag produit producto produto prodotto tovar',
);

/** More things that are edited and deleted. With any other verb they make titles: newsupdate, /blog/vote. */
export const RECORDS = setOf(
  'news event ticket task note entries pic img doc document attachment folder dir cat category poll guest guestbook',
  'gb blog story album video ad banner customer client contact invoice booking rec usr reply forum group tag mail wiki',
);

/** With a number behind them these are pages all the same: /buy/123 is a listing and /update/7 a piece of news. */
export const SECTIONS = setOf('buy block update rate flag move voter kaufen acheter comprar kopen kupit');

/** Parameters whose value chooses what a script does. */
export const SELECTORS = setOf(
  'action act do todo doit perform op oper operation cmd command task func function fn method fuseaction subaction sa exec wcajax',
  'aktion accion acao azione actie akcja akce deystvie',
);

/** Parameters whose value may be an operation, or just as well the name of a page. */
export const ROUTERS = setOf(
  'mode modo modus tryb a c m go what was submit route controller dispatch mainpage option step pg r event job',
);

/** Parameters that carry a token against request forgery, which only a link that changes something needs. */
export const FORGERY_TOKEN =
  /^(?:\w*(?:csrf|xsrf)\w*|(?:wp|ajax)?nonce|sesskey|sectok|(?:authenticity|security|requestverification|form)token|form(?:key|hash)|mypostkey|logouthash|logoutkey|sesc)$/;

/** Folders whose children are named after subjects. */
export const SUBJECT_FOLDERS = setOf(
  'tag tags category categories label labels wiki doc docs documentation manual manuals man reference ref library',
  'help faq guide guides tutorial tutorials howto glossary dictionary define definition word words search commands',
  'functions methods kb learn examples',
);

/** Words that make a compound name a way of looking, as in viewPost and vote_results. */
export const READING = setOf(
  'view show list display read get browse search print results result history log info help how why what detail details',
  'index archive stats policy',
);

/** In a label, verbs that order something only with their object: "Report" is a paper too, "Report abuse" is not. */
export const LABEL_VERBS = setOf(
  ...WEAK_VERBS,
  'report mark put watch pin close melden legen markieren leeren signaler vider denunciar reportar vaciar segnala svuota',
  'rapporteer meld plaats zglos pridat vlozit lagg legg laeg lisaa пожаловаться отложить очистить',
);

/** What labels name as a verb's object, besides those of addresses. */
export const LABEL_OBJECTS = setOf(
  'abuse spam inappropriate offensive read unread review listing wish watch watchlist shortlist list comparison trolley',
  'bookmarks later merkzettel merkliste wunschliste wunschzettel favoriten vergleich missbrauch kommentar gelesen thema',
  'abus favoris commentaire liste envies souhaits comparateur cesta favoritos deseos lista abuso comentario mensaje',
  'preferiti desideri commento desejos winkelmandje verlanglijst favorieten misbruik reactie bericht koszyka ulubionych',
  'schowka naduzycie kosiku varukorg varukorgen kurv handlekurv ostoskoriin корзину корзины избранное сравнению',
  'сравнение комментарий',
);

/** Labels that order something without a verb, or with one that stands alone. */
export const LABEL_COMMANDS = setOf(
  'like dislike flag tocart tobasket intobasket aufdenmerkzettel aufdiemerkliste aufdiewunschliste gefalltmir jaime',
  'inwinkelwagen inwinkelmand inwinkelmandje dokosiku вкорзину визбранное пожаловаться',
);

/** Articles, prepositions and the like, which a label has and an address does not. */
export const FILLERS = setOf(
  'to the this my your a an as from for in into of shopping now up down me it zum zur den die das dem der aus auf als',
  'diesen dieses vom von au aux du de des le la les ce cet un ma mon mes d l al el los mi este esta del ao aos o do da',
  'ai alla dal il nel questo dei aan het dit uit toe z ze till i til в из к на',
);

/** The words of a name or a label, spelt as these lists spell them. */
export const plainWords = (text: string): string[] =>
  text
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}/giu, '')
    .normalize()
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];
