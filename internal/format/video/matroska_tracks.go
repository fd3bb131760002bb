package video

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/codec"
	"github.com/alcove-library/alcove/internal/format/av/riff"
	"github.com/alcove-library/alcove/internal/format/language"
)

const (
	idTrackEntry           = 0xae
	idTrackType            = 0x83
	idFlagDefault          = 0x88
	idFlagForced           = 0x55aa
	idFlagCommentary       = 0x55af
	idName                 = 0x536e
	idLanguage             = 0x22b59c
	idLanguageBCP47        = 0x22b59d
	idCodecID              = 0x86
	idCodecPrivate         = 0x63a2
	idBlockAdditionMapping = 0x41e4
	idBlockAddIDType       = 0x41e7
	idBlockAddIDExtraData  = 0x41ed
	idContentEncodings     = 0x6d80
	idContentEncoding      = 0x6240
	idContentEncryption    = 0x5035

	idAudio                   = 0xe1
	idSamplingFrequency       = 0xb5
	idOutputSamplingFrequency = 0x78b5
	idChannels                = 0x9f
	idBitDepth                = 0x6264

	idVideo                   = 0xe0
	idPixelWidth              = 0xb0
	idPixelHeight             = 0xba
	idDisplayWidth            = 0x54b0
	idDisplayHeight           = 0x54ba
	idColour                  = 0x55b0
	idBitsPerChannel          = 0x55b2
	idTransferCharacteristics = 0x55ba
	idProjection              = 0x7670
	idProjectionPoseRoll      = 0x7675
)

func (m *matroska) readTracks(tracks av.Span) {
	// Files meant for broadcast repeat the list.
	if len(m.Facts.Streams) > 0 {
		return
	}
	for id, entry := range m.children(tracks) {
		if id == idTrackEntry {
			m.readTrack(entry)
		}
	}
}

func (m *matroska) readTrack(entry av.Span) {
	const videoType, audioType, subtitleType, metadataType = 1, 2, 17, 33
	// Matroska's defaults: a track that says nothing is in English, and eligible.
	stream, oldLanguage, newLanguage := format.Stream{Default: true}, "eng", ""
	var trackType uint64
	var codecID string
	var private, picture, sound av.Span
	for id, body := range m.children(entry) {
		switch id {
		case idTrackType:
			trackType = m.number(body)
		case idCodecID:
			codecID = m.name(body)
		case idCodecPrivate:
			private = body
		case idName:
			stream.Title = m.name(body)
		case idLanguage:
			oldLanguage = m.name(body)
		case idLanguageBCP47:
			newLanguage = m.name(body)
		case idFlagDefault:
			stream.Default = m.flag(body)
		case idFlagForced:
			stream.Forced = m.flag(body)
		case idFlagCommentary:
			stream.Commentary = m.flag(body)
		case idVideo:
			picture = body
		case idAudio:
			sound = body
		case idBlockAdditionMapping:
			if kind := m.name(m.child(body, idBlockAddIDType)); kind == "dvcC" || kind == "dvvC" {
				av.ReadDolbyVision(&stream, m.Head(m.child(body, idBlockAddIDExtraData), 8))
			}
		case idContentEncodings:
			if m.child(m.child(body, idContentEncoding), idContentEncryption).Len() > 0 {
				m.Fail(format.ErrProtected)
			}
		}
	}
	if codecID == "" || !slices.Contains([]uint64{videoType, audioType, subtitleType, metadataType}, trackType) {
		return // ffmpeg gives these no index.
	}
	stream.Index, stream.Codec = len(m.entries), matroskaCodec(codecID)
	stream.Language = language.Primary(cmp.Or(newLanguage, oldLanguage))
	m.entries = append(m.entries, entry)
	switch trackType {
	case videoType:
		m.readVideo(&stream, codecID, picture, private)
	case audioType:
		m.readAudio(&stream, codecID, sound, private)
	case subtitleType:
		stream.Kind = format.SubtitleStream
	default:
		return
	}
	m.AddStream(stream)
}

func (m *matroska) readVideo(stream *format.Stream, codecID string, settings, private av.Span) {
	stream.Kind = format.VideoStream
	var width, height, displayWidth, displayHeight uint64
	var quarterTurned bool
	for id, body := range m.children(settings) {
		switch id {
		case idPixelWidth:
			width = m.number(body)
		case idPixelHeight:
			height = m.number(body)
		case idDisplayWidth:
			displayWidth = m.number(body)
		case idDisplayHeight:
			displayHeight = m.number(body)
		case idColour:
			stream.BitDepth = int(m.number(m.child(body, idBitsPerChannel)) & 0xff)
			stream.HDR = cmp.Or(stream.HDR, av.HDROfTransfer(m.number(m.child(body, idTransferCharacteristics))))
		case idProjection:
			quarterTurned = isQuarterTurn(m.float(m.child(body, idProjectionPoseRoll)))
		}
	}
	record := m.Head(private, 2048)
	if codecID == "V_MS/VFW/FOURCC" {
		stream.Codec, _, _ = riff.VideoFormat(record)
	}
	picture := codec.Configuration(stream.Codec, record)
	picture.Complete(stream)
	// The display size may be in any unit, so only its shape counts.
	if displayWidth > 0 || displayHeight > 0 {
		shape := float64(cmp.Or(displayWidth, width)) / float64(cmp.Or(displayHeight, height, 1))
		picture.PixelAspect = shape * float64(height) / float64(max(width, 1))
	}
	m.SetDisplaySize(int(width), int(height), picture.PixelAspect, quarterTurned)
}

func isQuarterTurn(degrees float64) bool {
	return math.Abs(math.Abs(math.Mod(degrees, 180))-90) < 45
}

func (m *matroska) readAudio(stream *format.Stream, codecID string, settings, private av.Span) {
	stream.Kind, stream.Channels = format.AudioStream, 1
	rate, outputRate, depth := 8000.0, 0.0, 0
	for id, body := range m.children(settings) {
		switch id {
		case idSamplingFrequency:
			rate = m.float(body)
		case idOutputSamplingFrequency:
			outputRate = m.float(body)
		case idChannels:
			stream.Channels = int(m.number(body) & 0xffff)
		case idBitDepth:
			depth = int(m.number(body) & 0xff)
		}
	}
	if rate = cmp.Or(outputRate, rate); rate > 0 && rate < math.MaxInt32 {
		stream.SampleRate = int(rate)
	}
	switch {
	case codecID == "A_MS/ACM":
		described, _ := riff.AudioFormat(m.Head(private, 40))
		stream.Codec, stream.BitDepth = described.Codec, described.BitDepth
	case strings.HasPrefix(codecID, "A_PCM/"):
		stream.Codec, stream.BitDepth = riff.PCM(depth, strings.HasSuffix(codecID, "IEEE"), strings.HasSuffix(codecID, "BIG")), depth
	case isLossless(stream.Codec):
		stream.BitDepth = depth
	}
}

// isLossless reports whether a bit depth means anything for an audio codec.
func isLossless(name string) bool {
	return strings.HasPrefix(name, "pcm_") || slices.Contains([]string{"flac", "alac", "truehd", "wavpack", "ape", "tta"}, name)
}

// matroskaCodecs pairs the start of a codec id with ffmpeg's name.
var matroskaCodecs = [...][2]string{
	{"V_MPEG4/ISO/AVC", "h264"}, {"V_MPEGH/ISO/HEVC", "hevc"}, {"V_MPEGI/ISO/VVC", "vvc"}, {"V_AV1", "av1"},
	{"V_VP9", "vp9"}, {"V_VP8", "vp8"}, {"V_MPEG4/ISO/", "mpeg4"}, {"V_MPEG4/MS/V3", "msmpeg4v3"},
	{"V_MPEG2", "mpeg2video"}, {"V_MPEG1", "mpeg1video"}, {"V_THEORA", "theora"}, {"V_MJPEG", "mjpeg"},
	{"V_PRORES", "prores"}, {"V_FFV1", "ffv1"}, {"V_REAL/RV40", "rv40"}, {"V_UNCOMPRESSED", "rawvideo"},
	{"A_AAC", "aac"}, {"A_AC3", "ac3"}, {"A_EAC3", "eac3"}, {"A_DTS", "dts"}, {"A_TRUEHD", "truehd"},
	{"A_OPUS", "opus"}, {"A_VORBIS", "vorbis"}, {"A_FLAC", "flac"}, {"A_ALAC", "alac"}, {"A_MPEG/L3", "mp3"},
	{"A_MPEG/L2", "mp2"}, {"A_MPEG/L1", "mp1"}, {"A_WAVPACK4", "wavpack"}, {"A_TTA1", "tta"},
	{"S_TEXT/UTF8", "subrip"}, {"S_TEXT/ASCII", "text"}, {"S_TEXT/ASS", "ass"}, {"S_TEXT/SSA", "ass"},
	{"S_ASS", "ass"}, {"S_SSA", "ass"}, {"S_TEXT/WEBVTT", "webvtt"}, {"D_WEBVTT/", "webvtt"},
	{"S_HDMV/PGS", "hdmv_pgs_subtitle"}, {"S_HDMV/TEXTST", "hdmv_text_subtitle"},
	{"S_VOBSUB", "dvd_subtitle"}, {"S_DVBSUB", "dvb_subtitle"},
}

func matroskaCodec(id string) string {
	for _, pair := range &matroskaCodecs {
		if strings.HasPrefix(id, pair[0]) {
			return pair[1]
		}
	}
	return av.UnknownCodec
}
