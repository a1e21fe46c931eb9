//! The word lists.

use holdfast_battle::Dice;

use crate::map::Terrain;

/// Words with white space between them.
#[derive(Clone, Copy)]
pub(super) struct Words(&'static str);

impl Words {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    pub fn shuffled(self, dice: &mut Dice) -> Vec<&'static str> {
        let mut words: Vec<_> = self.iter().collect();
        dice.shuffle(&mut words);
        words
    }

    pub fn pick(self, dice: &mut Dice) -> &'static str {
        let index = dice.below(self.iter().count() as u64);
        self.iter().nth(index as usize).unwrap_or_default()
    }
}

/// The first half of a place name.
pub(super) const STEMS: Words = Words(
    "Abbot Acorn Alder Amber Apple Arrow Ash Aspen Badger Barley Beacon Beech Bell Birch Bitter Black
     Bram Briar Bright Broad Broom Buck Candle Cedar Chalk Cinder Clay Clover Cold Copper Crane Crow
     Dawn Deep Deer Dove Drake Dun Dusk Eagle Elder Elm Ember Fair Falcon Fallow Fern Finch Flax Flint
     Fox Friar Frost Glen Gold Gorse Green Grey Hallow Harrow Hart Haw Hawk Hazel Heron Holly Honey
     Iron Ivy Kestrel King Lamb Lark Laurel Linden Long Maple Marl Merry Mill Mist Monk Moon Nettle
     Oak Otter Owl Oxen Pine Prior Queen Rain Raven Red Reed Robin Rook Rose Rowan Rush Rye Sage Salt
     Sand Sedge Shadow Silver Slate Sloe Snow Sorrel Sparrow Spring Stag Star Still Stone Storm Summer
     Swan Swift Tansy Teal Thistle Thorn Thrush Wheat White Wild Willow Wind Winter Wolf Wren Yarrow Yew",
);

/// The second half of a village's name. No ending is in two lists.
pub(super) const VILLAGE_ENDINGS: Words = Words(
    "borough bourne bridge bury by caster cote ford gate ham haven minster stead stow thorpe ton well wick worth",
);

/// The second half of a province's name.
pub(super) fn endings(terrain: Terrain) -> Words {
    Words(match terrain {
        Terrain::Plains => {
            "acre brook croft dale field furrow garth land lea march mead meadow vale wold"
        }
        Terrain::Forest => "bough chase copse dell glade grove holt hurst shaw weald wood",
        Terrain::Waste => "barrow dune heath moor scar waste",
        Terrain::Sea => "bay firth mere reach sound water",
        Terrain::Highlands => "cliff crag crest down fell hill peak ridge tor",
        Terrain::Cave => "cavern delve hollow vault",
        Terrain::Swamp => "carr fen marsh mire moss pool",
    })
}

/// Set before a place name that has been used already.
pub(super) const QUALIFIERS: Words = Words(
    "East Far Great High Inner Little Lower Middle Nether New North Old Outer South Upper West",
);

/// Surnames, which also follow a place name that has been used already, as a manor's did.
pub(super) const FAMILIES: Words = Words(
    "Amory Arden Aubrey Avenel Balliol Bardolf Basset Beaumont Bellamy Bertram Bohun Boteler Bray Burnell
     Camville Carew Chandos Charnel Clare Colville Corbet Courcy Cressy Dacre Damory Darcy Daubeny Devereux
     Dinham Engaine Everard Ferrers Fiennes Foliot Furnival Gervase Giffard Glanville Gorges Grenville Gurney
     Harcourt Hastang Heriot Hussey Ingram Jardine Keynes Lacy Latimer Lisle Lovel Lucy Malet Manners Marmion
     Martel Mauduit Maynard Mohun Montfort Morley Mortimer Mowbray Musard Neville Noel Orreby Paynel Percy
     Peverel Picot Pomeroy Poyntz Quincy Revel Ridel Rivers Roche Russell Sackville Savary Scrope Segrave
     Somery Talbot Tracy Tregoz Turville Tyrell Ufford Valence Vaux Verdon Vernon Vesci Wake Warenne Zouche",
);

/// The first half of a lord's given name.
pub(super) const GIVEN_STARTS: Words = Words(
    "Adel Aethel Al Alden Amal Ans Arn Bald Beorn Bern Brun Cen Cuth Dag Dun Ead Eber Ed Eg El Engel Erken
     Folk Fred Gar Ger Gil God Gun Har Hel Hild Hum Ingel Isen Lam Leof Mal Nor Os Ran Regin Sig Theo Thur
     Ul Wal Wil",
);

/// The second half of a lord's given name.
pub(super) const GIVEN_ENDS: Words = Words(
    "bert bald brand burga frey frith gar gith hard helm ina mar mund red ric stan swith trude ward win wyn",
);

/// The given names of leaders, one list for each people.
pub(super) const PEOPLES: [Words; 4] = [
    Words(
        "Aldith Alfred Cedric Cuthbert Dunstan Edgar Edith Edmund Elfrida Godiva Godric Harold Hereward Hilda
         Kenelm Leofric Mildred Osric Oswald Oswin Siward Wilfred Winifred Wulfstan",
    ),
    Words(
        "Adela Amaury Baldwin Blanche Drogo Eleanor Eustace Fulk Geoffrey Giles Guy Hugh Isabeau Jocelyn
         Matilda Miles Odo Piers Ranulf Raoul Rohese Sibyl Tancred Theobald",
    ),
    Words(
        "Arne Astrid Bjorn Brand Dagny Egil Einar Freydis Gudrun Gunnar Hakon Halfdan Ingrid Ivar Ketil Knut
         Leif Orm Ragna Sigrid Sigurd Sven Thora Torsten",
    ),
    Words(
        "Aled Angharad Bran Bronwen Cadoc Caradoc Conall Deirdre Donal Eira Emrys Fergus Gareth Gwenllian
         Idris Madoc Maeve Morcant Nesta Niall Owain Rhodri Ronan Tegan",
    ),
];

/// What a leader is known for, after "the".
pub(super) const EPITHETS: Words = Words(
    "Bold Brave Cunning Dour Elder Fair Fearless Fox Grey Grim Hammer Hardy Hawk Just Keen Lean Lion Lucky
     Meek Pious Proud Quiet Red Restless Shrewd Steadfast Stern Stout Swift Tall True Wary Wise Younger",
);
