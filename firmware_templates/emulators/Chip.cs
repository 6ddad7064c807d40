// The sensor of chip.h, for Renode.
//
// Renode's STM32F4 controller asks a device for its bytes once per transfer, so Read gives a whole
// burst. A device cannot refuse its address, so an absent chip sends nothing and the driver times out.
using System.IO;
using System.Linq;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.I2C;

namespace Antmicro.Renode.Peripherals.Sensors
{
    public class WarpspotChip : II2CPeripheral
    {
        public WarpspotChip(IMachine machine, string path, ulong button)
        {
            this.machine = machine;
            this.button = button;
            this.path = path;
        }

        public void Write(byte[] bytes)
        {
            LookForPlayback();
            pointer = bytes[0];
            foreach(var value in bytes.Skip(1))
            {
                registers[pointer++] = value;
            }
        }

        public byte[] Read(int count = 1)
        {
            if(playback != null && pointer == playback[DataRegister] && IsSetUp())
            {
                if(position + playback[BurstSize] >= playback.Length)
                {
                    playback = null;
                }
                else
                {
                    System.Array.Copy(playback, position, registers, pointer, playback[BurstSize]);
                    position += playback[BurstSize];
                    machine.SystemBus.WriteDoubleWord(button, playback[position++] != 0 ? 0u : 0xFFFFu);
                }
            }
            return playback == null || playback[Stuck] != 0 ? new byte[0] : registers.Skip(pointer).Take(32).ToArray();
        }

        public void FinishTransmission() { }

        public void Reset() { }

        private void LookForPlayback()
        {
            if((playback == null || playback[Stuck] != 0) && File.Exists(path))
            {
                playback = File.ReadAllBytes(path);
                File.Delete(path);
                position = Bursts;
                registers = new byte[256];
                registers[playback[IdentityRegister]] = playback[Identity];
            }
        }

        private bool IsSetUp()
        {
            return Enumerable.Range(0, playback[SettingCount])
                .All(index => registers[playback[Settings + 2 * index]] == playback[Settings + 2 * index + 1]);
        }

        private const int Stuck = 0, IdentityRegister = 2, Identity = 3, DataRegister = 4, BurstSize = 5;
        private const int SettingCount = 6, Settings = 7, Bursts = 39;

        private readonly IMachine machine;
        private readonly ulong button; // the input register of its port
        private readonly string path;
        private byte[] playback;
        private byte[] registers = new byte[256];
        private byte pointer;
        private int position;
    }
}
